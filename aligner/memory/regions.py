"""Regional variants share a memory, so each segment lists the regions that it was imported under."""

from functools import lru_cache

from aligner.text.languages.codes import region_of

_NO_REGION = "*"


@lru_cache(maxsize=1024)
def stored_region(*codes: str) -> str:
    """That of the first code which has one."""
    return next(filter(None, map(region_of, codes)), _NO_REGION)


def fit(regions: str, wanted: str | None) -> int:
    """A translation for the wanted region is best, and one for no region is better than one for another."""
    if wanted is None:
        return 0
    listed = regions.split()
    return 2 if wanted in listed else int(_NO_REGION in listed)


def regional_code(lang: str, regions: str, usual: str) -> str:
    """The code to export a segment under: the `usual` one, unless the segment is only of other regions."""
    return usual if fit(regions, stored_region(usual)) else f"{lang}-{regions.split()[0]}"
