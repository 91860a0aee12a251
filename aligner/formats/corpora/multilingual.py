"""Choosing two languages in a file whose units may hold many, as those of TMX and TBX do."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from aligner.errors import InputError
from aligner.formats.corpora.tables.headers import language_key, pick_language, spelling
from aligner.formats.record import ReadOptions

SAMPLE_UNITS = 1000


def choose_languages(
    sample: Sequence[tuple[str, ...]], declared: str | None, options: ReadOptions, name: str
) -> tuple[str | None, str | None]:
    """The two codes, spelled as in the file. `sample` has the codes of each of the first units."""
    counts = Counter(code for unit in sample for code in unit)
    codes = list(counts)
    # en-US and en-GB are one language, unless a unit has both.
    has_twins = any(len(set(map(language_key, unit))) < len(unit) for unit in sample)
    key = spelling if has_twins else language_key

    def spelled(wanted: str | None, other: str | None) -> str | None:
        free = [code for code in codes if not other or spelling(code) != spelling(other)]
        index = pick_language(free, wanted)
        return wanted if index is None else free[index]

    def commonest(other: str | None) -> list[str]:
        """A code for each language but `other`'s, without stray ones."""
        groups: dict[str, list[str]] = {}
        for code in codes:
            if not other or key(code) != key(other):
                groups.setdefault(key(code), []).append(code)
        sizes = {group[0]: sum(counts[code] for code in group) for group in groups.values()}
        return [code for code, size in sizes.items() if size * 4 > max(sizes.values())]

    source = spelled(options.source_lang, None)
    target = spelled(options.target_lang, source)
    if source is None and (others := commonest(target)):
        source = others[pick_language(others, declared) or 0]
    if target is None and (others := commonest(source)):
        if len(others) > 1:
            raise which_languages(name, codes)
        target = others[0]
    return source, target or (source if has_twins else None)


def which_languages(name: str, codes: Sequence[str]) -> InputError:
    listed = ", ".join(dict.fromkeys(map(spelling, codes)))
    return InputError(f"{name} holds {listed}; choose two that it pairs with --source-lang and --target-lang")


@lru_cache(maxsize=1024)
def side_places(
    codes: tuple[str, ...], source: str | None, target: str | None
) -> tuple[int | None, int | None]:
    """The two sides' places in a unit. Of en-US and en-GB, neither stands in for the other."""

    def place(wanted: str | None, other: str | None, taken: int | None = None) -> int | None:
        rival = spelling(other) if other and wanted and spelling(other) != spelling(wanted) else None
        free = [
            None if index == taken or spelling(code) == rival else code for index, code in enumerate(codes)
        ]
        return pick_language(free, wanted)

    first = place(source, target)
    return first, place(target, source, first)
