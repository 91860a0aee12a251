"""Getting glossary terms into a translation, by the gentlest means that works.

The model's own output stands if it has the terms. A term that it lacks is written into the source, where the
model mostly copies it and fits articles and word order to it. Failing that, it goes behind a placeholder.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import regex

from aligner.translation.glossary import Glossary, Term, Use, capitalised, missing_terms
from aligner.translation.protection.spans import Part, Protected, Span, joined, plain

_HIDDEN = 2  # at force 1 a term is written into the source; from this force on it is behind a placeholder
_ROUNDS = 4


class Decoded(NamedTuple):
    text: Protected
    has_failed: bool  # some of the source had to stay


@dataclass
class _Forcing:
    """The attempts to get one sentence's terms into its translation."""

    text: str
    uses: list[Use]
    best: Decoded
    spaces_terms: bool
    faults: tuple[int, bool] | None = None  # of the best output: the terms missing, and whether it failed
    force: Counter[Term] = field(default_factory=Counter)

    def shown(self) -> Protected:
        parts: list[Part] = []
        end = 0
        for term, start, stop in self.uses:
            if force := self.force[term]:
                target = capitalised(term.target) if self._is_raised(term, start) else term.target
                written = Span(target, is_term=True) if force >= _HIDDEN else target
                # In Chinese a term touches its neighbours, and its translation must not fuse with them.
                before, after = self.text[:start][-1:].isalnum(), self.text[stop : stop + 1].isalnum()
                if not self.spaces_terms:
                    before = after = False
                parts += [self.text[end:start], " " * (before and start > end), written, " " * after]
                end = stop
        return joined([*parts, self.text[end:]])

    def _is_raised(self, term: Term, start: int) -> bool:
        """Whether the term has a capital only because it opens the sentence."""
        return term.source[0].islower() and self.text[start].isupper() and not self.text[:start].strip()

    def consider(self, output: Decoded, is_last_chance: bool) -> bool:
        """Keep the output if it is the best yet. Says whether to try again."""
        text, has_failed = output
        if not self.text[0].islower() and self.uses[0].end - self.uses[0].start < len(self.text):
            text = _with_opening_term_capitalised(text)
        missing = missing_terms(self.text, self.uses, plain(text))
        if self.faults is None or (len(missing), has_failed) < self.faults:
            self.best, self.faults = Decoded(text, has_failed), (len(missing), has_failed)
        before = self.shown()
        if is_last_chance and missing:
            self.force = Counter({use.term: _HIDDEN for use in self.uses})
        self.force.update(missing or (list(self.force) if has_failed else []))
        if self.shown() == before:  # a term that is its own translation is written in already
            self.force.update(missing)
        return self.shown() != before


def translate_with_terms(
    decode: Callable[[list[Protected]], dict[Protected, Decoded]],
    sentences: Sequence[str],
    glossary: Glossary,
    spaces_terms: bool = True,
) -> dict[str, Decoded]:
    """`spaces_terms` is for a model, which takes such spaces out again."""
    outputs = decode([(text,) for text in sentences])
    first = {text: outputs[text,] for text in sentences}
    pending = with_terms = [
        _Forcing(text, uses, first[text], spaces_terms) for text in first if (uses := glossary.uses(text))
    ]
    for rounds_left in reversed(range(_ROUNDS)):
        pending = [each for each in pending if each.consider(outputs[each.shown()], rounds_left == 1)]
        if not pending or not rounds_left:
            break
        outputs = decode([each.shown() for each in pending])
    return first | {each.text: each.best for each in with_terms}


def _with_opening_term_capitalised(text: Protected) -> Protected:
    for index, part in enumerate(text):
        if isinstance(part, Span) and part.is_term:
            return *text[:index], capitalised(part.raw), *text[index + 1 :]
        if regex.search(r"\w", plain([part])):
            break
    return text
