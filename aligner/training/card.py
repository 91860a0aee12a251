"""How good a model is as served, and the card that says so."""

from collections.abc import Sequence

from sacrebleu import BLEU, CHRF

from aligner.pair import Pair
from aligner.runtime.progress import Progress
from aligner.scoring.bleu import bleu_tokenizer
from aligner.training.results import Quality, TrainingReport
from aligner.translation.models.catalog import Model
from aligner.translation.models.engine import DEFAULT_BEAM_SIZE, USUAL_SEARCH, Search
from aligner.translation.translate import translate_with
from aligner.version import VERSION


def score(translations: Sequence[str], references: Sequence[str], lang: str) -> Quality:
    bleu, chrf = BLEU(tokenize=bleu_tokenizer(lang), force=True), CHRF()
    figures = [round(metric.corpus_score(translations, [references]).score, 2) for metric in (bleu, chrf)]
    return Quality(figures[0], figures[1], str(bleu.get_signature()), str(chrf.get_signature()))


def translate_as_served(
    model: Model, dev: Sequence[Pair], progress: Progress, search: Search = USUAL_SEARCH
) -> list[str]:
    [(source, target)] = model.pairs
    result = translate_with(model, [pair.source for pair in dev], source, target, search, progress)
    return list(result.translation)


def model_card(report: TrainingReport, notes: Sequence[str]) -> str:
    before, after = report.before, report.after
    rows = "\n".join(f"| {key.replace('_', ' ')} | {value} |" for key, value in report.training.items())
    remarks = "".join(f"{note}\n" for note in notes)
    return f"""# {report.name}

Translates {report.source_lang} to {report.target_lang}.
Fine-tuned from {report.base} by bitext-aligner {VERSION}.
Licence: {report.licence}, and whatever the training data's licence adds.
{remarks}
## Scores on the dev set

Both models were measured as served: int8, beam {DEFAULT_BEAM_SIZE}, with the output guards.
The dev set shares no sentence with the training set, but it chose the checkpoints,
so a separate test set may score a little lower.

| | Before | After | sacreBLEU signature |
|---|---|---|---|
| BLEU | {before.bleu:.1f} | {after.bleu:.1f} | `{_in_table(after.bleu_signature)}` |
| chrF | {before.chrf:.1f} | {after.chrf:.1f} | `{_in_table(after.chrf_signature)}` |

## Training

| Setting | Value |
|---|---|
{rows}
"""


def _in_table(text: str) -> str:
    return text.replace("|", r"\|")
