"""Fine-tuning, from pairs to a model that is served by name."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace

from aligner.pair import PairLike
from aligner.runtime.model_cache import fingerprint
from aligner.runtime.progress import Progress, silent
from aligner.training.card import model_card, score_as_served
from aligner.training.data.preparation import prepare_data
from aligner.training.options import TrainingOptions
from aligner.training.parent import find_parent
from aligner.training.process_state import set_up_for_training
from aligner.training.results import FineTuned, TrainingReport
from aligner.training.run import TrainingRun
from aligner.training.workspace import workspace
from aligner.translation.models import finetuned
from aligner.translation.models.registry import check_new_name, default_names, models_for, promote


def finetune(
    pairs: Iterable[PairLike],
    *,
    name: str,
    base: str | None = None,
    dev: Iterable[PairLike] | None = None,
    synthetic: Iterable[PairLike] | None = None,
    source_lang: str | None = None,
    target_lang: str | None = None,
    options: TrainingOptions | None = None,
    include_rejected: bool = False,
    notes: Sequence[str] = (),
    origin: str | None = None,
    make_default: bool = False,
    overwrite: bool = False,
    progress: Progress = silent,
) -> FineTuned:
    """Train a model and install it as `name`. The same call resumes a run that was cut off.

    `synthetic` pairs are trained on, but stay out of the dev set. `notes` go into the model card.
    `origin` says what made the model, such as a job's id, and is stored with it.
    """
    options = options or TrainingOptions()
    check_new_name(name, overwrite=overwrite)
    data = prepare_data(
        pairs, dev, source_lang, target_lang, options.seed, synthetic, include_rejected=include_rejected
    )
    pair = data.source_lang, data.target_lang
    parent = find_parent(base, *pair)
    parent.check_layers(options.freeze_layers, options.decoder_layers)

    recipe = data, fingerprint(str(parent.folder)), options
    with workspace(name, recipe, overwrite=overwrite) as folder, set_up_for_training():
        check_new_name(name, overwrite=overwrite)  # another run may have ended meanwhile
        run = TrainingRun(name, parent, data, options, folder, progress)
        before = run.score_parent()
        exported, training = run.train()
        model = replace(run.model_in(exported), origin=origin)
        after = score_as_served(model, data.dev, progress)
        report = TrainingReport(name, parent.name, *pair, parent.licence, before, after, training)
        installed = finetuned.install(model, model_card(report, notes), asdict(report))

    is_alone = all(each.name == name for each in models_for(*pair))
    if make_default or is_alone:
        promote(name)
    warning = f"{name} scores below {parent.name}. Filter the corpus, or lower the learning rate."
    warnings = [warning] if after.chrf < before.chrf else []
    return FineTuned(*pair, report, installed / finetuned.CARD, default_names().get(pair) == name, warnings)
