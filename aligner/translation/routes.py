"""How a pair of languages is served: by a model, by two through English, or by converting the script."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from aligner.errors import InputError
from aligner.runtime.progress import Progress
from aligner.text.languages.codes import UNDETERMINED, base_language, canonical, region_of
from aligner.translation.chinese import CONVERTER, OTHER_SCRIPT, convert_sentences
from aligner.translation.decoding import Decoding
from aligner.translation.models.catalog import Model
from aligner.translation.models.engine import Search
from aligner.translation.models.loading import load
from aligner.translation.models.registry import choose, default_names, find, is_open, models_for
from aligner.translation.protection.forcing import Decoded
from aligner.translation.protection.spans import Protected, plain
from aligner.translation.source_language import detect_among

PIVOT = "en"

Decode = Callable[[list[Protected]], dict[Protected, Decoded]]


class Step(NamedTuple):
    model: Model
    source: str
    target: str

    def decoder(self, search: Search, progress: Progress) -> Decode:
        others = [each.name for each in models_for(self.source, self.target) if each.name != self.model.name]
        engine, prompt = load(self.model, progress, others), self.model.targets[self.target]
        return Decoding(engine, prompt, self.target, search, progress).translate_sentences


@dataclass(frozen=True)
class Route:
    source: str
    steps: tuple[Step, ...]  # none where only the script changes
    region: str | None = None  # of the Traditional side, where only the script changes

    @property
    def name(self) -> str:
        return "+".join(step.model.name for step in self.steps) or CONVERTER

    @property
    def via(self) -> str | None:
        return self.steps[0].target if len(self.steps) > 1 else None

    def decoder(self, search: Search, progress: Progress) -> Decode:
        if not self.steps:
            return partial(convert_sentences, OTHER_SCRIPT[self.source], self.region)
        first, *rest = (step.decoder(search, progress) for step in self.steps)
        return partial(_in_two_steps, first, rest[0]) if rest else first


def served_pairs() -> set[tuple[str, str]]:
    direct = set(default_names())
    sources = [source for source, target in direct if target == PIVOT]
    targets = [target for source, target in direct if source == PIVOT]
    through = {(source, target) for source in sources for target in targets if source != target}
    return direct | through | set(OTHER_SCRIPT.items())


def changes_script(source: str, target: str) -> bool:
    return OTHER_SCRIPT.get(target) == source


def detect_source(texts: Sequence[str], target: str, possible: set[str]) -> str:
    """Chinese that is to become Chinese is in the other script, though most characters belong to both."""
    if other := OTHER_SCRIPT.get(target):
        found = detect_among(texts, possible | {other})
        return other if base_language(found) == "zh" else found
    return detect_among(texts, possible)


def direct_sources(target: str) -> set[str]:
    """Only these are favoured by detection, or a few words of English would be anybody's."""
    return {source for source, goal in default_names() if goal == target}


def choose_route(texts: Sequence[str], source_lang: str | None, target_lang: str, name: str | None) -> Route:
    """A model that is named must have the pair itself."""
    source, target = canonical(source_lang or UNDETERMINED), canonical(target_lang)
    if is_open(name) or name == CONVERTER:
        if source == UNDETERMINED:
            source = detect_source(texts, target, direct_sources(target))
        names = {} if name == CONVERTER else default_names()
        if changes_script(source, target) and (source, target) not in names:
            return Route(source, (), region_of(target_lang if source == "zh" else source_lang or source))
        if name == CONVERTER:
            raise InputError(f"{CONVERTER} only converts between zh and zh-Hant", fields=["model"])
        halves = (source, PIVOT), (PIVOT, target)
        if source != target and (source, target) not in names and all(half in names for half in halves):
            models = choose(texts, source, PIVOT, name)[0], find(names[halves[1]])
            return Route(
                source, tuple(Step(model, *half) for model, half in zip(models, halves, strict=True))
            )
    model, source = choose(texts, source_lang, target, name)
    return Route(source, (Step(model, source, target),))


def _in_two_steps(first: Decode, second: Decode, sentences: list[Protected]) -> dict[Protected, Decoded]:
    """Terms stay protected in both. A sentence that either model cannot translate stays as it was."""

    def is_stuck(sentence: Protected, output: Decoded) -> bool:
        return output.has_failed and plain(output.text) == plain(sentence)

    halfway = {each: output for each, output in first(sentences).items() if not is_stuck(each, output)}
    ends = second(list(dict.fromkeys(output.text for output in halfway.values())))
    done = {each: Decoded(each, has_failed=True) for each in sentences}
    for each, middle in halfway.items():
        if not is_stuck(middle.text, end := ends[middle.text]):
            done[each] = Decoded(end.text, middle.has_failed or end.has_failed)
    return done
