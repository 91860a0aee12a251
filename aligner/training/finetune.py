"""Fine-tuning, from pairs to a model that is served by name."""

import json
import logging
import shutil
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path

import torch
import transformers

from aligner.errors import InputError
from aligner.hardware import cores
from aligner.model_cache import fingerprint
from aligner.pair import Pair
from aligner.progress import Progress, silent
from aligner.training.card import Report, Scores, model_card, score_as_served
from aligner.training.data import Data, prepare_data
from aligner.training.embeddings import insert_rows
from aligner.training.examples import LONGEST_TOKENS, encode, placeholder_lessons
from aligner.training.export import export
from aligner.training.loss import Objective
from aligner.training.options import TrainingOptions
from aligner.training.parameters import freeze
from aligner.training.parent import Parent, find_parent
from aligner.training.schedule import plan
from aligner.training.speed import keep_freed_memory, set_dropout
from aligner.training.trainer import TranslationTrainer
from aligner.training.vocabulary import extended, read_vocabulary
from aligner.training.workspace import workspace
from aligner.translation import finetuned
from aligner.translation.catalog import Model
from aligner.translation.conversion import is_obtainable
from aligner.translation.registry import check_new_name, default_names, models_for, promote

_log = logging.getLogger(__name__)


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
    source_lang: str | None = None,
    target_lang: str | None = None,
    options: TrainingOptions | None = None,
    make_default: bool = False,
    overwrite: bool = False,
    progress: Progress = silent,
) -> FineTuned:
    """Train a model and install it as `name`. The same call resumes a run that was cut off."""
    options = options or TrainingOptions()
    check_new_name(name, overwrite=overwrite)
    data = prepare_data(pairs, dev, source_lang, target_lang, options.seed)
    pair = data.source_lang, data.target_lang
    parent = find_parent(base, *pair)
    _set_up_torch()

    recipe = data, fingerprint(str(parent.folder)), options
    with workspace(name, recipe, overwrite=overwrite) as folder:
        run = _Run(name, parent, data, options, folder, progress)
        before = run.score_parent()
        model, training = run.train()
        after = score_as_served(model, data.dev, progress)
        report = Report(name, parent.name, *pair, parent.licence, before, after, training)
        installed = finetuned.install(model, model_card(report), asdict(report))

    others = [other for other in models_for(*pair) if other.name != name]
    if make_default or not any(map(is_obtainable, others)):
        promote(name)
    return FineTuned(report, installed / finetuned.CARD, default_names().get(pair) == name)


def _set_up_torch() -> None:
    keep_freed_memory()
    torch.set_num_threads(cores())
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()


@dataclass(frozen=True)
class _Run:
    name: str
    parent: Parent
    data: Data
    options: TrainingOptions
    folder: Path
    progress: Progress

    @property
    def prompt(self) -> str:
        given = self.options.prompt
        return self.parent.prompt_for(self.data.target_lang) if given is None else given

    def score_parent(self) -> Scores:
        saved = self.folder / "before.json"
        if not saved.exists():
            network = self.parent.load()
            model = self._model("parent", self.prompt)
            export(network, read_vocabulary(self.parent.folder, network.config.vocab_size), model.folder)
            partial = saved.with_suffix(".partial")
            partial.write_text(json.dumps(asdict(score_as_served(model, self.data.dev, self.progress))))
            partial.rename(saved)
            shutil.rmtree(model.folder)
        return Scores(**json.loads(saved.read_bytes()))

    def train(self) -> tuple[Model, dict[str, object]]:
        data, options = self.data, self.options
        transformers.set_seed(options.seed)
        network = self.parent.load(random_weights=options.random_weights)
        known = read_vocabulary(self.parent.folder, network.config.vocab_size)
        vocabulary = extended(
            known, [pair.source for pair in data.train], [pair.target for pair in data.train]
        )
        added = [index for token, index in vocabulary.ids.items() if token not in known.ids]
        new_rows = range(added[0], added[-1] + 1) if added else range(0)

        examples, dev = encode(data.train, vocabulary, self.prompt), encode(data.dev, vocabulary, self.prompt)
        if not (examples and dev):
            raise InputError(
                f"Every {'dev' if examples else 'training'} pair is over {LONGEST_TOKENS} tokens long: "
                "split the text into sentence pairs with `aligner align`"
            )
        left_out = +(data.left_out + type(data.left_out)({"too long": len(data.train) - len(examples)}))
        facts: dict[str, object] = {
            "training_pairs": len(examples),
            "dev_pairs": len(data.dev),
            "pairs_left_out": ", ".join(f"{count} {reason}" for reason, count in left_out.items()) or "none",
            "new_tokens": len(added),
        }
        _log.info("; ".join(f"{key.replace('_', ' ')}: {value}" for key, value in facts.items()).capitalize())
        if new_rows:
            insert_rows(network, new_rows, [] if options.random_weights else examples)
            examples += encode(placeholder_lessons(data.train), vocabulary, self.prompt)

        schedule = plan(
            examples, options, self.parent.family, is_new=bool(new_rows) or options.random_weights
        )
        all_but_padding = range(1, len(vocabulary.tokens) - 1)
        freeze(network, options.freeze_layers, all_but_padding if options.random_weights else new_rows)
        set_dropout(network, schedule.dropout)
        objective = Objective(vocabulary)
        outcome = TranslationTrainer(
            network, objective, schedule, dev, options, self.folder, self.progress
        ).fit()

        model = self._model("model", self.prompt)
        export(network.cpu(), vocabulary, model.folder)
        facts |= options.model_dump(exclude={"prompt", "average"}) | asdict(outcome)
        return model, facts | {
            "epochs": round(outcome.steps / len(schedule.batches), 2),
            "learning_rate": schedule.learning_rate,
            "batch_tokens": schedule.batch_tokens,
            "dropout": schedule.dropout,
        }

    def _model(self, subfolder: str, prompt: str) -> Model:
        folder = self.folder / subfolder
        shutil.rmtree(folder, ignore_errors=True)
        parent, data = self.parent, self.data
        return Model(
            self.name,
            parent.name,
            parent.family,
            parent.licence,
            [data.source_lang],
            {data.target_lang: prompt},
            folder,
        )
