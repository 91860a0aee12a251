"""Back-translation: real targets, sources that a model made from them, and the filter's verdict on both."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Unpack

from aligner.filtering.criteria import Criteria, CriteriaChanges
from aligner.filtering.pairs import Filtered, filter_pairs
from aligner.formats import write_corpus
from aligner.pair import Pair
from aligner.runtime.paths import StrPath
from aligner.runtime.progress import Progress, silent
from aligner.training.data.synthetic import Assignment, Text


@dataclass(frozen=True)
class BackTranslated:
    source_lang: str
    target_lang: str
    warnings: list[str]
    model: str
    untranslated: int  # sentences that the model failed on, and the filter never saw
    filtered: Filtered


def backtranslate(
    text: Text,
    output: StrPath | Sequence[StrPath],
    criteria: Criteria | None = None,
    *,
    source_lang: str,
    target_lang: str | None = None,
    model: str | None = None,
    encoder: str | None = None,
    format: str | None = None,
    progress: Progress = silent,
    **changes: Unpack[CriteriaChanges],
) -> BackTranslated:
    """The languages are those of the pairs: `text` is in the target's, and `model` goes the other way."""
    criteria = Criteria.of(criteria, **changes)
    work = Assignment.of(text, target_lang, source_lang, model)
    target_lang = target_lang or work.source
    with (
        write_corpus(output, source_lang=source_lang, target_lang=target_lang, format=format) as writer,
        work.translated(progress) as reverse,
    ):
        pairs = [Pair(pair.target, pair.source) for pair in reverse]
        filtered = filter_pairs(
            pairs,
            criteria,
            source_lang=source_lang,
            target_lang=target_lang,
            encoder=encoder,
            progress=progress,
        )
        for kept in filtered.kept:
            writer.write(pairs[kept.index])
    untranslated = len(work.sentences) - len(pairs)
    return BackTranslated(
        source_lang, target_lang, filtered.warnings, work.model.name, untranslated, filtered
    )
