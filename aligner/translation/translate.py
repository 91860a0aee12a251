"""Translation: exact matches from the memory, and the rest by a model, sentence by sentence."""

from collections.abc import Sequence
from dataclasses import dataclass

from aligner.errors import InputError, ModelUnavailableError
from aligner.memory.lookup import DEFAULT_MATCHES, MAX_MATCHES, Choice, Lookup, looking_up
from aligner.runtime.progress import Progress, silent
from aligner.text.languages.codes import UNDETERMINED, canonical
from aligner.text.sentences.splitting import split_sentences
from aligner.translation.decoding import Decoding
from aligner.translation.draft import Draft
from aligner.translation.glossary import Glossary, Terms
from aligner.translation.models.catalog import Model
from aligner.translation.models.conversion import converted_folder
from aligner.translation.models.engine import load
from aligner.translation.models.registry import all_models, choose, default_names, models_for
from aligner.translation.protection.forcing import translate_with_terms
from aligner.translation.protection.spans import plain
from aligner.translation.recall import Recall, recognised_language
from aligner.translation.results import Translation
from aligner.translation.source_language import detect_among

DEFAULT_BEAM_SIZE, MAX_BEAM_SIZE = 4, 16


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
            base=model.repository if model.folder else None,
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
    memory: Choice = True,
    max_matches: int = DEFAULT_MATCHES,
    glossary: Terms = (),
    progress: Progress = silent,
) -> Translation:
    """Translate a text, or each text of a list. `model` is a name from `list_models`.

    `memory` is True for all memories, False for none, or names. `glossary` maps terms to their translations.
    """
    if not 1 <= beam_size <= MAX_BEAM_SIZE:
        raise InputError(f"beam_size must be from 1 to {MAX_BEAM_SIZE}, not {beam_size}")
    if not 0 <= max_matches <= MAX_MATCHES:
        raise InputError(f"max_matches must be from 0 to {MAX_MATCHES}, not {max_matches}")
    texts, target, terms = _as_list(text), canonical(target_lang), Glossary(glossary)
    given = canonical(source_lang) if source_lang else UNDETERMINED
    with looking_up(memory, None if given == UNDETERMINED else given, target_lang) as lookup:
        source = likely_source(texts, target, lookup) if lookup and given == UNDETERMINED else given
        if lookup and (lookup := lookup.from_language(source)).parts:
            draft = _recalled(texts, source, target, terms, lookup, max_matches, progress)
        else:
            draft = None
    if draft is None:
        chosen, source = choose(texts, source_lang, target, model)
        return translate_with(chosen, text, source, target, beam_size, progress, terms)
    return draft.result(text, *_complete(draft, model, beam_size, progress))


def translate_with(
    chosen: Model,
    text: str | list[str],
    source: str,
    target: str,
    beam_size: int = DEFAULT_BEAM_SIZE,
    progress: Progress = silent,
    glossary: Glossary | None = None,
) -> Translation:
    """With a model that need not be installed, between canonical languages, and with no memory."""
    sentences = [split_sentences(each, source) for each in _as_list(text)]
    draft = Draft(sentences, source, target, glossary or Glossary(()))
    _run_model(draft, chosen, beam_size, progress)
    return draft.result(text, chosen.name)


def likely_source(texts: Sequence[str], target: str, lookup: Lookup | None) -> str:
    """Detection that favours the languages from which a model or a memory can translate."""
    possible = {source for source, goal in default_names() if goal == target}
    if lookup is None:
        return detect_among(texts, possible)
    return recognised_language(lookup, texts) or detect_among(
        texts, possible | {part.source for part in lookup.parts}
    )


def _recalled(
    texts: list[str],
    source: str,
    target: str,
    glossary: Glossary,
    lookup: Lookup,
    limit: int,
    progress: Progress,
) -> Draft:
    recall, segments = Recall(lookup, source), []
    for count, each in enumerate(texts, 1):
        segments.append(recall.cut(each))
        progress("exact matches", count, len(texts))
    draft = Draft(segments, source, target, glossary)
    distinct = draft.distinct()
    for count, each in enumerate(distinct, 1):
        if each in recall.exact:
            draft.put(each, recall.exact[each].target, "memory")
        if limit:
            draft.matches[each] = (
                lookup.exact(each, limit) if each in recall.exact else lookup.search(each, limit)
            )
            progress("fuzzy matches", count, len(distinct))
    return draft


def _complete(
    draft: Draft, name: str | None, beam_size: int, progress: Progress
) -> tuple[str | None, str | None]:
    """Translate what the memory lacks. Returns the model's name, and a warning if no model could run."""
    chosen = None
    try:
        chosen, _ = choose([], draft.source, draft.target, name)
        _run_model(draft, chosen, beam_size, progress)
    except (InputError, ModelUnavailableError) as error:
        # A model that was named wrongly is the caller's mistake, and `progress` may raise to cancel.
        is_absence = isinstance(error, ModelUnavailableError) or not (name or chosen)
        if not is_absence or (draft.wanted() and "memory" not in draft.origins.values()):
            raise
        draft.failed = draft.wanted()
        return chosen.name if chosen else None, str(error) if draft.failed else None
    return chosen.name, None


def _run_model(draft: Draft, chosen: Model, beam_size: int, progress: Progress) -> None:
    if not (wanted := draft.wanted()):
        return
    others = [other.name for other in models_for(draft.source, draft.target) if other.name != chosen.name]
    engine = load(chosen, progress, others)
    decoding = Decoding(engine, chosen.targets[draft.target], draft.target, beam_size, progress)
    for sentence, output in translate_with_terms(
        decoding.translate_sentences, wanted, draft.glossary
    ).items():
        draft.put(sentence, plain(output.text), "untranslated" if output.has_failed else "model")
    draft.failed = [sentence for sentence in wanted if draft.origins[sentence] == "untranslated"]


def _as_list(text: str | list[str]) -> list[str]:
    return [text] if isinstance(text, str) else text
