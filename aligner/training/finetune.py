"""Fine-tuning, from pairs to a model that is served by name."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import torch
import transformers

from aligner.pair import Pair
from aligner.runtime.hardware import cores
from aligner.runtime.model_cache import fingerprint
from aligner.runtime.progress import Progress, silent
from aligner.training.card import Report, model_card, score_as_served
from aligner.training.data.preparation import prepare_data
from aligner.training.network.speed import keep_freed_memory
from aligner.training.options import TrainingOptions
from aligner.training.parent import find_parent
from aligner.training.run import Run
from aligner.training.workspace import workspace
from aligner.translation.models import finetuned
from aligner.translation.models.registry import check_new_name, default_names, models_for, promote


@dataclass(frozen=True)
class FineTuned:
    report: Report
    card: Path
    is_default: bool


def finetune(
    pairs: Iterable[Pair],
    *,
    name: str,
    base: str | None = None,
    dev: Iterable[Pair] | None = None,
    synthetic: Iterable[Pair] | None = None,
    source_lang: str | None = None,
    target_lang: str | None = None,
    options: TrainingOptions | None = None,
    include_rejected: bool = False,
    notes: Sequence[str] = (),
    make_default: bool = False,
    overwrite: bool = False,
    progress: Progress = silent,
) -> FineTuned:
    """Train a model and install it as `name`. The same call resumes a run that was cut off.

    `synthetic` pairs are trained on, but stay out of the dev set. `notes` go into the model card.
    """
    options = options or TrainingOptions()
    check_new_name(name, overwrite=overwrite)
    data = prepare_data(
        pairs, dev, source_lang, target_lang, options.seed, synthetic, include_rejected=include_rejected
    )
    pair = data.source_lang, data.target_lang
    parent = find_parent(base, *pair)
    parent.check_layers(options.freeze_layers, options.decoder_layers)
    _set_up_torch()

    recipe = data, fingerprint(str(parent.folder)), options
    with workspace(name, recipe, overwrite=overwrite) as folder:
        check_new_name(name, overwrite=overwrite)  # another run may have ended meanwhile
        run = Run(name, parent, data, options, folder, progress)
        before = run.score_parent()
        exported, training = run.train()
        model = run.model_in(exported)
        after = score_as_served(model, data.dev, progress)
        report = Report(name, parent.name, *pair, parent.licence, before, after, training)
        installed = finetuned.install(model, model_card(report, notes), asdict(report))

    is_alone = all(each.name == name for each in models_for(*pair))
    if make_default or is_alone:
        promote(name)
    return FineTuned(report, installed / finetuned.CARD, default_names().get(pair) == name)


def _set_up_torch() -> None:
    keep_freed_memory()
    torch.set_num_threads(cores())
    logging.getLogger("transformers").setLevel(logging.ERROR)
    transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
