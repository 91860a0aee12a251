"""One run's stages: from a parent and data to an exported model."""

import json
import logging
import shutil
from collections import Counter
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, NamedTuple
from uuid import uuid4

from transformers import set_seed

from aligner.errors import InputError
from aligner.pair import Pair
from aligner.runtime.progress import Progress
from aligner.runtime.writing import written_whole
from aligner.training.card import translate_as_served
from aligner.training.data.examples import LONGEST_TOKENS, Example, encode, placeholder_lessons
from aligner.training.data.preparation import Data
from aligner.training.data.vocabulary import Vocabulary, extended, write_target_tokens
from aligner.training.network.embeddings import insert_rows
from aligner.training.network.export import export
from aligner.training.network.loss import NextToken, Objective
from aligner.training.network.parameters import freeze
from aligner.training.network.schedule import Pace, plan, usual_pace
from aligner.training.network.shortlist import shortlist
from aligner.training.network.speed import set_dropout
from aligner.training.network.structure import prune_decoder
from aligner.training.network.trainer import TranslationTrainer
from aligner.training.options import TrainingOptions
from aligner.training.parent import Parent
from aligner.training.results import CurveWatcher, DevLoss
from aligner.translation.models.catalog import Model
from aligner.translation.models.families import Seq2Seq, family_of
from aligner.translation.models.finetuned import SERVED

_log = logging.getLogger(__name__)


class Trained(NamedTuple):
    folder: Path  # of the exported model
    facts: dict[str, Any]  # for its card
    curve: list[DevLoss]


@dataclass(frozen=True)
class TrainingRun:
    name: str
    parent: Parent
    data: Data
    options: TrainingOptions
    folder: Path
    progress: Progress
    watch_curve: CurveWatcher

    def translate_with_parent(self) -> list[str]:
        saved = self.folder / "parent.json"
        if not saved.exists():
            folder = self._export(self.parent.load(), self.parent.vocabulary)
            translations = translate_as_served(self.model_in(folder), self.data.dev, self.progress)
            shutil.rmtree(folder)
            with written_whole(saved) as file:
                file.write(json.dumps(translations).encode())
        return list(json.loads(saved.read_bytes()))

    def train(self) -> Trained:
        parent, options = self.parent, self.options
        vocabulary, new_rows, is_new = self._extend_vocabulary()
        examples, dev = self._encode(vocabulary, self.data.dev, self._prompt)
        facts = self._describe_data(len(examples), len(new_rows))
        network = self._network(new_rows, examples)
        if is_new or options.decoder_layers:
            examples += encode(placeholder_lessons(self.data.train), vocabulary, self._prompt)
        pace = usual_pace(options, family_of(network), is_new=is_new)
        settings, curve = self._fit(network, NextToken(vocabulary), examples, dev, pace)

        folder = self._export(network.cpu(), vocabulary)
        if (options.decoder_layers or parent.has_shortlist) and not vocabulary.target_tokens:
            write_target_tokens(folder / SERVED, shortlist(network, vocabulary, examples))
        depth = {"decoder_layers": options.decoder_layers or parent.decoder_layers}
        return Trained(folder, facts | settings | depth, curve)

    def model_in(self, folder: Path) -> Model:
        parent, targets = self.parent, {self.data.target_lang: self._prompt}
        return Model(
            self.name, parent.name, parent.family, parent.licence, [self.data.source_lang], targets, folder
        )

    def new_folder(self) -> Path:
        """For each export, and whenever one changes: loaded models are known by their folder."""
        return self.folder / uuid4().hex

    @property
    def _prompt(self) -> str:
        given = self.options.prompt
        return self.parent.prompts.get(self.data.target_lang, "") if given is None else given

    def _fit(
        self, network: Seq2Seq, objective: Objective, examples: list[Example], dev: list[Example], pace: Pace
    ) -> tuple[dict[str, object], list[DevLoss]]:
        """The settings that were used, and the dev curve."""
        schedule = plan(examples, self.options, pace)
        set_dropout(network, schedule.dropout)
        trainer = TranslationTrainer(
            network, objective, schedule, dev, self.options, self.folder, self.progress, self.watch_curve
        )
        outcome = trainer.fit()
        chosen = {
            "epochs": round(outcome.steps / len(schedule.batches), 2),
            "learning_rate": schedule.learning_rate,
            "batch_tokens": schedule.batch_tokens,
            "dropout": schedule.dropout,
        }
        given = self.options.model_dump(exclude={"prompt", "average", "length_bands"})
        return given | asdict(outcome) | chosen, trainer.curve()

    def _extend_vocabulary(self) -> tuple[Vocabulary, range, bool]:
        """The extended vocabulary, the rows that it gained, and whether a language is new to the parent."""
        parent, data, known = self.parent, self.data, self.parent.vocabulary
        reads, writes = data.source_lang in parent.sources, data.target_lang in parent.prompts
        vocabulary = extended(known, data.train, knows_source=reads, knows_target=writes)
        added = [index for token, index in vocabulary.ids.items() if token not in known.ids]
        is_new = (
            vocabulary.source_model != known.source_model
            or vocabulary.target_model != known.target_model
            or (bool(parent.sources) and not (reads and writes))
        )
        return vocabulary, range(added[0], added[-1] + 1) if added else range(0), is_new

    def _network(self, new_rows: range, examples: list[Example]) -> Seq2Seq:
        options = self.options
        set_seed(options.seed)
        network = self.parent.load(random_weights=options.random_weights)
        if options.decoder_layers:
            prune_decoder(network, options.decoder_layers)
        if new_rows:
            insert_rows(network, new_rows, [] if options.random_weights else examples)
        all_but_padding = range(1, network.config.vocab_size - 1)
        freeze(network, options.freeze_layers, all_but_padding if options.random_weights else new_rows)
        return network

    def _encode(
        self, vocabulary: Vocabulary, dev_pairs: list[Pair], prompt: str
    ) -> tuple[list[Example], list[Example]]:
        train, dev = (encode(pairs, vocabulary, prompt) for pairs in (self.data.train, dev_pairs))
        if not (train and dev):
            raise InputError(
                f"Every {'dev' if train else 'training'} pair is over {LONGEST_TOKENS} tokens long: "
                "split the text into sentence pairs with `aligner align`"
            )
        return train, dev

    def _describe_data(self, used: int, new_tokens: int) -> dict[str, object]:
        left_out = self.data.left_out + Counter({"too long": len(self.data.train) - used})
        facts: dict[str, object] = {
            "training_pairs": used,
            "dev_pairs": len(self.data.dev),
            "pairs_left_out": ", ".join(f"{count} {reason}" for reason, count in left_out.items()) or "none",
            "new_tokens": new_tokens,
        }
        _log.info("; ".join(f"{key.replace('_', ' ')}: {value}" for key, value in facts.items()).capitalize())
        return facts

    def _export(self, network: Seq2Seq, vocabulary: Vocabulary) -> Path:
        export(network, vocabulary, folder := self.new_folder())
        return folder
