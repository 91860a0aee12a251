"""The language of a whole side: a document, or a corpus's column."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from aligner.text.languages import identifier
from aligner.text.languages.codes import UNDETERMINED, script_of
from aligner.text.languages.scripts import (
    CHINESE_OR_JAPANESE,
    LATIN,
    SOLE_LANGUAGE,
    chinese_or_japanese,
    main_script,
)
from aligner.text.measures import text_length

_SAMPLE_SIZE = 100
_PIECE_LENGTH = 300

# Common in English, and no common word of another language.
_ENGLISH_WORDS = frozenset(
    "the and that with this from have they were would which their there been what you your she his "  # noqa: SIM905
    "are said about when who how should could not it its him our these those than into".split()
)
_SHARED_WORDS = frozenset("of to is was for on at by as has had he be will we but an or".split())  # noqa: SIM905

# A few words fit many languages, and then the widely written one is the better guess.
_PRIORS = {"en": 30.0, "ru": 15.0, "ar": 15.0, "hi": 15.0}
_PRIORS |= dict.fromkeys(("de", "es", "fr", "it", "pt"), 10.0)
_PRIORS |= dict.fromkeys(("bn", "cs", "fa", "fi", "id", "nl", "pl", "sv", "sw", "tr", "uk", "vi"), 3.0)


def detect(texts: Sequence[str]) -> str:
    """The canonical code of the main language, from a bounded sample; `und` if there are no letters."""
    by_script: defaultdict[str, list[str]] = defaultdict(list)
    for piece in _sample(texts):
        if script := main_script(piece):
            by_script[script].append(piece)
    if not by_script:
        return UNDETERMINED
    script, pieces = max(by_script.items(), key=lambda item: sum(map(text_length, item[1])))
    if script == CHINESE_OR_JAPANESE:
        return chinese_or_japanese("".join(pieces))
    if script in SOLE_LANGUAGE:
        return SOLE_LANGUAGE[script]
    if script == LATIN and 2 * sum(map(is_plainly_english, pieces)) > len(pieces):
        return "en"
    return _vote(pieces, script)


def is_plainly_english(text: str) -> bool:
    """A shortcut that spares most English text the identifier. False says nothing."""
    words = text.lower().split()
    found = len(_ENGLISH_WORDS.intersection(words))
    shared = len(_SHARED_WORDS.intersection(words))
    return found > 0 and 2 * found + shared >= max(4, len(words) / 6)


def _sample(texts: Sequence[str]) -> list[str]:
    """Pieces from all over the side, since a document may open with a preface in another language."""
    filled = [text for text in texts if text and not text.isspace()]
    chosen = [filled[index] for index in _spread(len(filled), _SAMPLE_SIZE)]
    return [
        text[index * _PIECE_LENGTH : (index + 1) * _PIECE_LENGTH]
        for text in chosen
        for index in _spread(-(-len(text) // _PIECE_LENGTH), _SAMPLE_SIZE // len(chosen))
    ]


def _spread(count: int, most: int) -> list[int]:
    taken = min(count, most)
    return [step * count // taken for step in range(taken)]


def _vote(pieces: list[str], script: str) -> str:
    votes: Counter[str] = Counter()
    for piece in pieces:
        guesses = identifier.probabilities(piece)
        del guesses[identifier.NO_LANGUAGE]
        likeliest = max(
            guesses, key=lambda lang: guesses[lang] * _PRIORS.get(lang, 1.0) * _fits(lang, script)
        )
        votes[likeliest] += len(piece)
    lang = votes.most_common(1)[0][0]
    return lang if script_of(lang) == script else f"{lang}-{script}"


def _fits(lang: str, script: str) -> bool:
    return script_of(lang) == script or (lang, script) in (("sr", "Latn"), ("uz", "Cyrl"))
