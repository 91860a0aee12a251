"""A run that makes a parallel student. It is stored inside a copy of its teacher, which stays behind it."""

import json
import shutil
from pathlib import Path

import torch
from safetensors.torch import save_file

from aligner.pair import Pair, sides_of
from aligner.training.card import score, translate_as_served
from aligner.training.data.examples import Example, encode, placeholder_lessons
from aligner.training.data.units import Units
from aligner.training.data.vocabulary import Vocabulary
from aligner.training.network.export import export_encoder, save_weights
from aligner.training.network.one_pass import Head, OnePass, OnePassObjective
from aligner.training.network.schedule import Pace
from aligner.training.runs.plain import Trained, TrainingRun
from aligner.translation.models.conversion import convert_once
from aligner.translation.models.engine import USUAL_SEARCH, Search
from aligner.translation.models.families import Seq2Seq, family_of
from aligner.translation.models.finetuned import SERVED
from aligner.translation.models.loading import load
from aligner.translation.models.parallel import BIGRAMS, HEAD, STUDENT, WORDS, ParallelStudent, hashed_bigrams
from aligner.translation.models.registry import find
from aligner.translation.models.tokenizer import UNKNOWN

_EPOCHS = 4
_FASTER = 3  # than fine-tuning, since the encoder has a new job to learn


def export_student(
    network: Seq2Seq, head: Head, vocabulary: Vocabulary, units: Units, examples: list[Example], folder: Path
) -> None:
    export_encoder(network, vocabulary, folder)
    sources = [[vocabulary.tokens[index] for index in example.source] for example in examples]
    bigrams = sorted({bigram for source in sources for bigram in hashed_bigrams(source)})
    weights = {name: value.contiguous() for name, value in head.state_dict().items()}
    save_file(weights | {BIGRAMS: torch.tensor(bigrams)}, folder / HEAD)
    familiar = sorted({token for source in sources for token in source})
    (folder / WORDS).write_text(json.dumps({"units": units.texts, "familiar": familiar}))


class ParallelRun(TrainingRun):
    def train(self) -> Trained:
        vocabulary, (sources, _) = self.parent.vocabulary, sides_of(self.data.dev)
        # It is to write as its teacher does, and in one language, so it needs no prompt.
        examples, dev = self._encode(vocabulary, list(map(Pair, sources, self.translate_with_parent())), "")
        facts = self._describe_data(len(examples), 0)
        examples += encode(placeholder_lessons(self.data.train), vocabulary, "")
        examples = [each for each in examples if vocabulary.ids[UNKNOWN] not in each.target]
        units = Units(vocabulary, examples)
        examples = units.encode(examples)
        dev = units.encode(dev) or examples[:1]  # a tiny dev set may share no piece with the training text

        network = self._network(range(0), examples)
        folder = self.new_folder()
        save_weights(network, vocabulary, folder)
        head = Head(network.get_input_embeddings().weight.detach(), units.units, examples)
        pace = Pace(_EPOCHS, round(_FASTER * family_of(network).learning_rate, 6))
        settings, curve = self._fit(
            OnePass(network.get_encoder(), head), OnePassObjective(), examples, dev, pace
        )

        teacher = convert_once(find(self.parent.name), self.progress)
        shutil.copytree(teacher, folder / SERVED, ignore=shutil.ignore_patterns(STUDENT, "sizes.json"))
        export_student(network.cpu(), head.cpu(), vocabulary, units, examples, folder / SERVED / STUDENT)
        del settings["decoder_layers"]
        return Trained(folder, facts | settings | self._describe_student(folder), curve)

    def _describe_student(self, folder: Path) -> dict[str, object]:
        model, (sources, references) = self.model_in(folder), sides_of(self.data.dev)
        student = load(model, self.progress, [])
        assert isinstance(student, ParallelStudent)
        stands = [attempt.stands(USUAL_SEARCH.min_confidence) for attempt in student.attempts(sources)]
        alone = translate_as_served(model, self.data.dev, self.progress, Search(min_confidence=0))
        return {
            "share_left_to_the_teacher": round(stands.count(False) / len(stands), 3),
            "bleu_of_the_student_alone": score(alone, references, self.data.target_lang).bleu,
        }
