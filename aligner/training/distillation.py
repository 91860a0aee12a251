"""Distillation: a copy of a model with fewer decoder layers, or with none, learns from its translations."""

from collections.abc import Iterable
from dataclasses import replace

from aligner.pair import PairLike
from aligner.runtime.progress import Progress, silent
from aligner.training.data.preparation import dev_set
from aligner.training.data.synthetic import Assignment, Text
from aligner.training.finetune import finetune
from aligner.training.options import ParallelOptions, TrainingOptions
from aligner.training.parent import find_parent
from aligner.training.results import FineTuned
from aligner.translation.models.registry import check_new_name
from aligner.validation import validated

_ORIGIN = "It is a student: it learned from its teacher's translations, and the teacher is scored as Before."
_NO_REFERENCES = "The dev set's references are the teacher's too, so the scores measure agreement with it."


def distill(
    text: Text,
    *,
    name: str,
    target_lang: str,
    source_lang: str | None = None,
    teacher: str | None = None,
    parallel: bool = False,
    dev: Iterable[PairLike] | None = None,
    options: TrainingOptions | None = None,
    make_default: bool = False,
    overwrite: bool = False,
    progress: Progress = silent,
) -> FineTuned:
    """Train a student and install it as `name`. The same call resumes a run that was cut off.

    A `parallel` student writes a sentence in one pass, and leaves those that it is unsure of to the teacher.
    """
    # Translating takes long, so all that can be refused is refused first.
    check_new_name(name, overwrite=overwrite)
    work = Assignment.of(text, source_lang, target_lang, teacher)
    parent = find_parent(work.model.name, work.source, work.target)
    # The encoder suits the teacher's translations as it is, and training it would double the time.
    shape = {"decoder_layers": max(1, parent.decoder_layers // 2), "freeze_layers": parent.encoder_layers}
    given = options.model_dump(exclude_unset=True, exclude_none=True) if options else {}
    options = validated(ParallelOptions, given) if parallel else validated(TrainingOptions, shape | given)
    parent.check_layers(options.freeze_layers, options.decoder_layers)
    dev = None if dev is None else dev_set(dev, work.source, work.target)

    with work.translated(progress) as pairs:
        student = finetune(
            pairs,
            name=name,
            base=parent.name,
            dev=dev,
            source_lang=work.source,
            target_lang=work.target,
            options=options,
            notes=[_ORIGIN] if dev else [_ORIGIN, _NO_REFERENCES],
            make_default=make_default,
            overwrite=overwrite,
            progress=progress,
        )
    return replace(student, warnings=[])  # a student is expected to score below its teacher
