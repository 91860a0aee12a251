"""Fine-tuning, from pairs to a model that is served by name."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace

from aligner.pair import PairLike, sides_of
from aligner.runtime.model_cache import fingerprint
from aligner.runtime.progress import Progress, silent
from aligner.training.card import model_card, score, translate_as_served
from aligner.training.data.preparation import prepare_data
from aligner.training.options import ParallelOptions, TrainingOptions
from aligner.training.parent import find_parent
from aligner.training.process_state import set_up_for_training
from aligner.training.results import CurveWatcher, FineTuned, Sample, TrainingReport
from aligner.training.runs.bands import with_bands
from aligner.training.runs.parallel import ParallelRun
from aligner.training.runs.plain import TrainingRun
from aligner.training.summary import model_summary
from aligner.training.workspace import workspace
from aligner.translation.models import finetuned
from aligner.translation.models.domains import write_profile
from aligner.translation.models.registry import check_new_name, install

_SAMPLES = 10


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
    watch_curve: CurveWatcher = lambda curve: None,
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
        kind = ParallelRun if isinstance(options, ParallelOptions) else TrainingRun
        run = kind(name, parent, data, options, folder, progress, watch_curve)
        earlier = run.translate_with_parent()
        exported, training, curve = with_bands(run, run.train()) if options.length_bands > 1 else run.train()
        write_profile(exported, (pair.source for pair in data.train), data.source_lang)
        model = replace(run.model_in(exported), origin=origin)
        later, (sources, references) = translate_as_served(model, data.dev, progress), sides_of(data.dev)
        before, after = (score(each, references, data.target_lang) for each in (earlier, later))
        # The dev set is in random order, so its first pairs flatter neither model.
        samples = [*map(Sample, sources[:_SAMPLES], references, earlier, later)]
        report = TrainingReport(
            name, parent.name, *pair, parent.licence, before, after, training, curve, samples
        )
        installed = install(model, model_card(report, notes), asdict(report), make_default=make_default)

    summary = model_summary(name)
    return FineTuned(*pair, report, installed / finetuned.CARD, summary.is_default, summary.warnings)
