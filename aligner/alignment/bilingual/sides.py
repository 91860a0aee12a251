"""The two sides to align, where one file holds both, or holds the other side's language too."""

from collections.abc import Iterable, Sequence

from aligner.alignment.bilingual.languages import Pair, log_odds, two_languages
from aligner.alignment.bilingual.separating import Line, has_two_scripts, lines_of, separated
from aligner.alignment.document import Text, blocks_of, texts_of
from aligner.errors import InputError
from aligner.formats.documents.blocks import Block
from aligner.formats.documents.plain import PlainText
from aligner.text.languages.codes import canonical, relatives
from aligner.text.languages.detection import detect
from aligner.text.measures import text_length

Declared = tuple[str | None, str | None]

# The lesser language's length, to the greater's: in a text with its translation, and in one worth aligning.
_EVEN, _PARTLY_TRANSLATED = 0.5, 0.2
# A document holds the other side too, and does not just quote it, if it has this much of that side's length.
_WHOLE = 0.75


def both_sides(text: Text, declared: Declared) -> tuple[Text, Text, Pair]:
    """With their languages. Where those are not declared, the one that comes first is the source."""
    blocks = PlainText(text).blocks if isinstance(text, str) else blocks_of(text)
    is_list = blocks is None
    if blocks is None:
        blocks = [Block((line,)) for line in texts_of(text)]
    lines = lines_of(blocks, halved=not is_list)
    langs = _languages(lines, declared)
    if langs:
        codes = canonical(langs[0]), canonical(langs[1])
        source, target = separated(blocks, lines if has_two_scripts(codes) else lines_of(blocks), codes)
        if _are_even(source, target, _PARTLY_TRANSLATED):
            return (texts_of(source), texts_of(target), langs) if is_list else (source, target, langs)
    if not lines:
        raise InputError("the document holds no text")
    wanted = " and ".join(map(str, declared)) if all(declared) else "a text and its translation"
    raise InputError(
        f"the document is in {detect(texts_of(blocks))}, and does not hold both {wanted}; "
        "give its translation as a second document"
    )


def wanted_parts(source: Text, target: Text, declared: Declared) -> tuple[Text, Text]:
    """Of a parsed document that holds both languages, only its own. Any other stays as it is."""
    texts, parts = [source, target], [_by_language(source), _by_language(target)]
    if not any(parts):
        return source, target
    langs = [
        canonical(code) if code else None if own else detect(texts_of(text))
        for code, own, text in zip(declared, parts, texts, strict=True)
    ]
    wanted = list(texts)
    for side, other in ((0, 1), (1, 0)):
        own = parts[side]
        others = [lang for lang in own if lang != _among(langs[other], own)]
        if lang := _among(langs[side], own) if langs[side] else others[0]:
            langs[side] = lang
            (rest,) = own.keys() - {lang}
            counterpart = parts[other][rest] if parts[other].keys() == own.keys() else texts[other]
            if _are_even(own[lang], own[rest]) and _length(own[rest]) >= _WHOLE * _length(counterpart):
                wanted[side] = own[lang]
    return wanted[0], wanted[1]


def _are_even(one: Text, other: Text, least: float = _EVEN) -> bool:
    return min(_length(one), _length(other)) > least * max(_length(one), _length(other))


def _by_language(text: Text) -> dict[str, list[Block]]:
    """Empty unless it is a parsed document with much of two languages. The one that comes first is first."""
    blocks = blocks_of(text) or ()
    lines = lines_of(blocks)
    langs = _languages(lines, (None, None))
    return dict(zip(langs, separated(blocks, lines, langs), strict=True)) if langs else {}


def _languages(lines: Sequence[Line], declared: Declared) -> Pair | None:
    source, target = declared
    if source and target:
        return (source, target) if canonical(source) != canonical(target) else None
    found = two_languages([line.text for line in lines])
    if not found:
        return None
    if given := source or target:
        if not (own := _among(canonical(given), found)):
            return None
        other = found[found[0] == own]
        return (given, other) if source else (other, given)
    first = next((odds for line in lines if abs(odds := log_odds(line.text, found)) > 1), 1)
    return found if first > 0 else (found[1], found[0])


def _among(lang: str | None, found: Iterable[str]) -> str | None:
    """Detection may take a language for a close relative, or miss its script."""
    alike = [each for each in found if lang and relatives(each) == relatives(lang)]
    return lang if lang in alike else next(iter(alike), None)


def _length(text: Text) -> int:
    return sum(map(text_length, texts_of(text)))
