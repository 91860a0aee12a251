"""Getting glossary terms into a translation, by the gentlest means that works.

The model's own output stands if it has the terms. A term that it lacks is written into the source, where the
model mostly copies it and fits articles and word order to it. Failing that, it goes behind a placeholder.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import regex

from aligner.translation.glossary import Glossary, Term, Use, capitalised, missing_terms
from aligner.translation.protection.masking import FIXED_END, FIXED_START

# Gives each sentence's translation, and the sentences that it failed on.
Translator = Callable[[list[str]], tuple[dict[str, str], list[str]]]

_WRITTEN_IN, _HIDDEN = 1, 2
_ROUNDS = 4
_UNMARKED = str.maketrans("", "", FIXED_START + FIXED_END)
_OPENING_TERM = regex.compile(rf"^([^\w{FIXED_START}]*{FIXED_START})([^{FIXED_END}]+)")


@dataclass
class _Sentence:
    text: str
    uses: list[Use]
    translation: str = ""
    faults: tuple[int, bool] | None = None  # of that translation: the terms missing, and whether it failed
    force: Counter[Term] = field(default_factory=Counter)

    def shown(self) -> str:
        parts, end = [], 0
        for term, start, stop in self.uses:
            if force := self.force[term]:
                written = capitalised(term.target) if self._is_raised(term, start) else term.target
                if force >= _HIDDEN:
                    written = f"{FIXED_START}{written}{FIXED_END}"
                # In Chinese a term touches its neighbours, and its translation must not fuse with them.
                before, after = self.text[:start][-1:].isalnum(), self.text[stop : stop + 1].isalnum()
                parts += [self.text[end:start], " " * (before and start > end), written, " " * after]
                end = stop
        return "".join([*parts, self.text[end:]])

    def _is_raised(self, term: Term, start: int) -> bool:
        """Whether the term has a capital only because it opens the sentence."""
        return term.source[0].islower() and self.text[start].isupper() and not self.text[:start].strip()

    def consider(self, output: str, has_failed: bool, is_last_chance: bool) -> bool:
        """Keep the output if it is the best yet. Says whether to try again."""
        if not self.text[0].islower() and self.uses[0].end - self.uses[0].start < len(self.text):
            output = _OPENING_TERM.sub(lambda found: found[1] + capitalised(found[2]), output)
        output = output.translate(_UNMARKED)
        missing = missing_terms(self.text, self.uses, output)
        if self.faults is None or (len(missing), has_failed) < self.faults:
            self.translation, self.faults = output, (len(missing), has_failed)
        before = self.shown()
        if is_last_chance and missing:
            self.force = Counter({use.term: _HIDDEN for use in self.uses})
        self.force.update(missing or (list(self.force) if has_failed else []))
        if self.shown() == before:  # a term that is its own translation is written in already
            self.force.update(missing)
        return self.shown() != before


def translate_with_terms(
    translator: Translator, sentences: Sequence[str], glossary: Glossary
) -> tuple[dict[str, str], list[str]]:
    translations, failed = translator(list(sentences))
    with_terms = [_Sentence(text, uses) for text in sentences if (uses := glossary.uses(text))]
    pending, outputs, failures = with_terms, translations, set(failed)
    for rounds_left in reversed(range(_ROUNDS)):
        pending = [
            each
            for each in pending
            if each.consider(outputs[each.shown()], each.shown() in failures, rounds_left == 1)
        ]
        if not pending or not rounds_left:
            break
        outputs, again = translator(list(dict.fromkeys(each.shown() for each in pending)))
        failures = set(again)
    has_failed = dict.fromkeys(failed, True) | {
        each.text: bool(each.faults and each.faults[1]) for each in with_terms
    }
    return (
        translations | {each.text: each.translation for each in with_terms},
        [text for text in sentences if has_failed.get(text)],
    )
