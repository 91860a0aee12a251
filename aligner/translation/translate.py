"""Translation: exact and near matches from the memory, and the rest by a model, sentence by sentence."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from aligner.errors import InputError, ModelUnavailableError
from aligner.memory.lookup import DEFAULT_MATCHES, MAX_MATCHES, Choice, Lookup, looking_up
from aligner.runtime.progress import Progress, silent
from aligner.text.languages.codes import UNDETERMINED, canonical
from aligner.text.sentences.splitting import Sentence, split_sentences
from aligner.translation.draft import Draft
from aligner.translation.glossary import Glossary, Terms
from aligner.translation.layout import split_line_by_line
from aligner.translation.models.catalog import Model
from aligner.translation.models.conversion import converted_folder
from aligner.translation.models.engine import (
    DEFAULT_BEAM_SIZE,
    DEFAULT_MIN_CONFIDENCE,
    MAX_BEAM_SIZE,
    USUAL_SEARCH,
    Search,
)
from aligner.translation.models.registry import all_models, default_names, is_open
from aligner.translation.protection.forcing import translate_with_terms
from aligner.translation.protection.spans import plain, without_codes
from aligner.translation.recall import Recall, recognised_language
from aligner.translation.results import Translation
from aligner.translation.routes import (
    Route,
    Step,
    changes_script,
    choose_route,
    detect_source,
    direct_sources,
)


@dataclass(frozen=True, slots=True)
class ModelInfo:
    name: str
    pairs: list[tuple[str, str]]
    licence: str
    converted: bool
    base: str | None  # what a fine-tuned model was trained from
    default_for: list[tuple[str, str]]


def list_models() -> list[ModelInfo]:
    defaults = default_names()
    return [
        ModelInfo(
            model.name,
            model.pairs,
            model.licence,
            converted=converted_folder(model).is_dir(),
            base=model.repository if model.is_fine_tuned else None,
            default_for=[pair for pair in model.pairs if defaults.get(pair) == model.name],
        )
        for model in all_models().values()
    ]


def translate(
    text: str | list[str],
    *,
    target_lang: str,
    source_lang: str | None = None,
    model: str | None = None,
    beam_size: int = DEFAULT_BEAM_SIZE,
    min_confidence: float = DEFAULT_MIN_CONFIDENCE,
    memory: Choice = True,
    max_matches: int = DEFAULT_MATCHES,
    glossary: Terms = (),
    progress: Progress = silent,
) -> Translation:
    """Translate a text, or each text of a list. `model` is a name from `list_models`, or `auto`.

    A parallel student leaves a sentence to its teacher if its confidence is below `min_confidence`.
    `memory` is True for all memories, False for none, or names. `glossary` maps terms to their translations.
    """
    if not 1 <= beam_size <= MAX_BEAM_SIZE:
        raise InputError(f"beam_size must be from 1 to {MAX_BEAM_SIZE}, not {beam_size}")
    if not 0 <= min_confidence <= 1:
        raise InputError(f"min_confidence must be from 0 to 1, not {min_confidence}")
    if not 0 <= max_matches <= MAX_MATCHES:
        raise InputError(f"max_matches must be from 0 to {MAX_MATCHES}, not {max_matches}")
    texts, target, terms = _as_list(text), canonical(target_lang), Glossary(glossary)
    source, draft, search = canonical(source_lang or UNDETERMINED), None, Search(beam_size, min_confidence)
    with looking_up(memory, None if source == UNDETERMINED else source, target_lang) as lookup:
        if lookup and source == UNDETERMINED:
            source = likely_source(texts, target, lookup)
        if lookup and (lookup := lookup.from_language(source)).parts:
            recall = Recall(lookup, source, target, _splitter(source, target))
            draft = _recalled(texts, recall, terms, max_matches, progress)
    if draft is None:
        route = choose_route(list(map(without_codes, texts)), source_lang, target_lang, model)
        return _translate_by(route, text, target, search, progress, terms)
    source_code = source_lang if source_lang and canonical(source_lang) == source else source
    return draft.result(text, *_complete(draft, (source_code, target_lang), model, search, progress))


def translate_with(
    chosen: Model,
    text: str | list[str],
    source: str,
    target: str,
    search: Search = USUAL_SEARCH,
    progress: Progress = silent,
    glossary: Glossary | None = None,
) -> Translation:
    """With a model that need not be installed, between canonical languages, and with no memory."""
    route = Route(source, (Step(chosen, source, target),))
    return _translate_by(route, text, target, search, progress, glossary or Glossary(()))


def likely_source(texts: Sequence[str], target: str, lookup: Lookup | None) -> str:
    """Detection that favours the languages from which a model or a memory can translate."""
    possible = direct_sources(target) | {part.source for part in (lookup.parts if lookup else ())}
    recognised = lookup and recognised_language(lookup, texts)
    return recognised or detect_source(list(map(without_codes, texts)), target, possible)


def _splitter(source: str, target: str) -> Callable[[str], list[Sentence]]:
    return partial(split_line_by_line if changes_script(source, target) else split_sentences, lang=source)


def _translate_by(
    route: Route, text: str | list[str], target: str, search: Search, progress: Progress, glossary: Glossary
) -> Translation:
    draft = Draft(list(map(_splitter(route.source, target), _as_list(text))), route.source, target, glossary)
    _follow(route, draft, search, progress)
    return draft.result(text, route)


def _recalled(texts: list[str], recall: Recall, glossary: Glossary, limit: int, progress: Progress) -> Draft:
    segments = []
    for count, each in enumerate(texts, 1):
        segments.append(recall.cut(each))
        progress("exact matches", count, len(texts))
    draft = Draft(segments, recall.source, recall.target, glossary)
    distinct = draft.distinct()
    for count, each in enumerate(distinct, 1):
        if found := recall.found.get(each):
            draft.put(each, found.translation, found.origin)
        if limit:
            find = recall.lookup.exact if found and found.origin == "memory" else recall.lookup.search
            served = [found.match] if found else []
            draft.matches[each] = list(dict.fromkeys([*served, *find(without_codes(each), limit)]))[:limit]
            progress("fuzzy matches", count, len(distinct))
    return draft


def _complete(
    draft: Draft, codes: tuple[str, str], name: str | None, search: Search, progress: Progress
) -> tuple[Route | None, str | None]:
    """Translate what the memory lacks. Returns the route, and a warning if no model could run."""
    route = None
    try:
        route = choose_route(list(map(without_codes, draft.distinct())), *codes, name)
        _follow(route, draft, search, progress)
    except (InputError, ModelUnavailableError) as error:
        # A model that was named wrongly is the caller's mistake, and `progress` may raise to cancel.
        is_absence = isinstance(error, ModelUnavailableError) or (is_open(name) and not route)
        if not is_absence or (draft.wanted() and not draft.has_recalled):
            raise
        draft.failed = draft.wanted()
        return route, str(error) if draft.failed else None
    return route, None


def _follow(route: Route, draft: Draft, search: Search, progress: Progress) -> None:
    if not (wanted := draft.wanted()):
        return
    outputs = translate_with_terms(route.decoder(search, progress), wanted, draft.glossary, bool(route.steps))
    for sentence, output in outputs.items():
        draft.put(sentence, plain(output.text), "untranslated" if output.has_failed else "model")
    draft.failed = [sentence for sentence in wanted if draft.origins[sentence] == "untranslated"]


def _as_list(text: str | list[str]) -> list[str]:
    return [text] if isinstance(text, str) else text
