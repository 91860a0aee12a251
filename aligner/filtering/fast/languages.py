"""The languages in which lone words are known to say enough for a rejection."""

from aligner.text.languages.codes import base_language

# Their true pairs with English are rejected about as seldom by the estimates as by the whole encoder.
_WELL_KNOWN = frozenset(
    "af ar az be bg ca cs da de el en eo es et eu fa fi fr gl he hi hr hu hy id is it ja ka ko lt lv mk ml "  # noqa: SIM905
    "mn mr ms nb nl nn no pl pt ro ru sk sl sq sr sv sw tr uk vi zh".split()
)


def words_say_enough(*languages: str) -> bool:
    """In any language, words that match are evidence. In the others, words that do not match are none."""
    return all(base_language(lang) in _WELL_KNOWN for lang in languages)
