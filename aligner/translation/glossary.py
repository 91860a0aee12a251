"""Terms and their required translations: where a source has them, and whether a translation does."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from aligner.errors import InputError, LimitError
from aligner.formats import read_corpus
from aligner.memory.words import WORD_OR_MARK
from aligner.pair import UsablePairs
from aligner.runtime.paths import StrPath
from aligner.translation.protection.masking import NOT_PROSE

MAX_TERM_CHARACTERS = 200

_ALIKE = str.maketrans("’‘‐‑", "''--")


@dataclass(frozen=True, slots=True)
class Term:
    source: str
    target: str


class Use(NamedTuple):
    term: Term
    start: int
    end: int


Terms = Mapping[str, str] | Iterable[Term | tuple[str, str]]


class Glossary:
    """A small letter in a source term matches either case, and a capital only itself: `WHO` is not `who`."""

    def __init__(self, terms: Terms) -> None:
        self._terms: defaultdict[tuple[str, ...], dict[str, Term]] = defaultdict(dict)
        self._lengths: defaultdict[str, set[int]] = defaultdict(set)  # of the terms that start with a word
        for term in map(_checked, terms.items() if isinstance(terms, Mapping) else terms):
            units = WORD_OR_MARK.findall(term.source)
            key = tuple(map(_folded, units))
            self._terms[key][_plain("".join(units))] = term
            self._lengths[key[0]].add(len(key))

    def uses(self, text: str) -> list[Use]:
        """In the text's order. Of terms that overlap, the longest counts. URLs and markup hold none."""
        if not self._terms:
            return []
        units = list(WORD_OR_MARK.finditer(text))
        keys = tuple(_folded(unit[0]) for unit in units)
        found = [
            Use(term, units[first].start(), units[first + length - 1].end())
            for first, key in enumerate(keys)
            for length in self._lengths.get(key, ())
            if first + length <= len(keys)
            and (spellings := self._terms.get(keys[first : first + length]))
            and (
                term := _by_case(
                    spellings, _plain("".join(each[0] for each in units[first : first + length]))
                )
            )
        ]
        taken = {place for span in NOT_PROSE.finditer(text) for place in range(*span.span())}
        chosen = []
        for use in sorted(found, key=lambda use: use.start - use.end):
            if taken.isdisjoint(places := range(use.start, use.end)):
                taken.update(places)
                chosen.append(use)
        return sorted(chosen, key=lambda use: use.start)


def missing_terms(source: str, uses: Sequence[Use], translation: str) -> list[Term]:
    """The terms that the translation holds less often than the source does."""
    needed = Counter(use.term.target for use in uses)
    raised = {use.term.target for use in uses if source[use.start] != use.term.source[0]}
    short = {target for target in needed if _count(target, translation, target in raised) < needed[target]}
    return list(dict.fromkeys(use.term for use in uses if use.term.target in short))


def capitalised(term: str) -> str:
    """`mRNA` and `iPhone` stay as they are."""
    return term[0].title() + term[1:] if term.split()[0].islower() else term


def read_glossary(
    path: StrPath, source_lang: str | None = None, target_lang: str | None = None
) -> list[Term]:
    """From any corpus file. Rows with an empty side, such as headings, and rejected ones are passed over."""
    with read_corpus(path, source_lang=source_lang, target_lang=target_lang) as corpus:
        pairs = list(filter(UsablePairs().admits, corpus.pairs()))
    terms = [Term(pair.source, pair.target) for pair in pairs]
    if not terms:
        raise InputError(f"{path} has no row with both a term and its translation")
    return terms


def _count(target: str, translation: str, is_raised: bool) -> int:
    """As whole words, spelled as given; or with a capital, at the start or where the source added one."""
    units = list(WORD_OR_MARK.finditer(translation))
    ends = {unit.end() for unit in units}
    opening = next((unit.start() for unit in units if unit[0][0].isalnum()), 0)
    capital = capitalised(target)
    return sum(
        any(
            translation.startswith(form, start) and start + len(form) in ends
            for form in ((target, capital) if is_raised or start == opening else (target,))
        )
        for start in (unit.start() for unit in units)
    )


def _checked(given: Term | tuple[str, str]) -> Term:
    sides = (given.source, given.target) if isinstance(given, Term) else given
    source, target = (" ".join(sides[0].split()), " ".join(map(str.strip, sides[1].strip().splitlines())))
    if not source or not target:
        raise InputError(f"a glossary term needs both its sides, and {(source or target)[:80]!r} has not")
    if max(len(source), len(target)) > MAX_TERM_CHARACTERS:
        raise LimitError(f"a glossary term may have {MAX_TERM_CHARACTERS} characters: {source[:40]!r}...")
    return Term(source, target)


def _by_case(spellings: dict[str, Term], written: str) -> Term | None:
    fitting = [
        given
        for given in spellings
        if all(mine == theirs for mine, theirs in zip(given, written, strict=False) if mine.isupper())
    ]
    return spellings[max(fitting, key=lambda given: sum(map(str.isupper, given)))] if fitting else None


def _plain(text: str) -> str:
    return text if text.isascii() else unicodedata.normalize("NFKC", text).translate(_ALIKE)


def _folded(unit: str) -> str:
    return _plain(unit).casefold()
