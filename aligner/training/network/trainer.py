"""Transformers' trainer, with early stopping and averaging by accuracy on the dev set."""

import logging
import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from transformers import PrinterCallback, Trainer, TrainerCallback, TrainerState, TrainingArguments

from aligner.errors import InputError
from aligner.runtime.hardware import torch_device
from aligner.runtime.progress import Progress
from aligner.training.data.examples import Example, collate, in_batches
from aligner.training.network.loss import Objective
from aligner.training.network.parameters import make_optimizer
from aligner.training.network.schedule import Schedule
from aligner.training.network.snapshots import Snapshots
from aligner.training.network.speed import has_fast_bfloat16
from aligner.training.options import TrainingOptions
from aligner.training.results import CurveWatcher, DevLoss
from aligner.training.workspace import last_checkpoint
from aligner.translation.models.families import Seq2Seq

_WARMUP_SHARE = 0.05
_DEV_EXAMPLES = 500
_FEWEST_TO_JUDGE_BY = 20  # dev examples; with fewer, the latest weights count as the best

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Outcome:
    steps: int
    averaged_steps: list[int]
    precision: str


class TranslationTrainer(Trainer):
    def __init__(
        self,
        network: Seq2Seq,
        objective: Objective,
        schedule: Schedule,
        dev: Sequence[Example],
        options: TrainingOptions,
        folder: Path,
        progress: Progress,
        watch_curve: CurveWatcher,
    ) -> None:
        arguments = TrainingArguments(
            output_dir=str(folder),
            max_steps=schedule.steps,
            warmup_steps=math.ceil(_WARMUP_SHARE * schedule.steps),
            per_device_train_batch_size=1,  # each item is a whole batch
            eval_strategy="steps",
            eval_steps=schedule.interval,
            save_steps=schedule.interval,
            save_total_limit=1,
            logging_strategy="no",
            disable_tqdm=True,
            report_to="none",
            remove_unused_columns=False,
            dataloader_pin_memory=False,
            use_cpu=torch_device() == "cpu",
            seed=options.seed,
        )
        arguments._n_gpu = min(arguments.n_gpu, 1)
        network.to(arguments.device)
        self._network, self._dev = network, in_batches(dev[:_DEV_EXAMPLES], schedule.batch_tokens)
        super().__init__(
            network,
            arguments,
            data_collator=lambda items: collate(items[0]),
            train_dataset=schedule.batches,
            eval_dataset=self._dev,
            optimizers=(make_optimizer(network, schedule.learning_rate, options.weight_decay), None),
            callbacks=[_Reporter(self, progress)],
        )
        self.remove_callback(PrinterCallback)
        self._objective, self._options, self._folder = objective, options, folder
        self._watch_curve = watch_curve
        self._can_judge = len(dev) >= _FEWEST_TO_JUDGE_BY
        self._snapshots = Snapshots(network, folder)
        self._is_bfloat16 = has_fast_bfloat16(torch_device())

    def fit(self) -> Outcome:
        """Train or resume, and leave the network with its best weights."""
        if checkpoint := last_checkpoint(self._folder):
            self.state = TrainerState.load_from_json(f"{checkpoint}/trainer_state.json")
            _log.info("Resuming from step %s.", self.state.global_step)
        if not checkpoint or (self.state.global_step < self.args.max_steps and not self._has_stalled()):
            self.train(resume_from_checkpoint=checkpoint)
        best = self._best_steps()
        # A worse checkpoint joins the average only if it helps.
        chosen = max((best[:count] for count in range(len(best), 0, -1)), key=self._merit_of_average)
        self._snapshots.load_average(chosen)
        return Outcome(self.state.global_step, sorted(chosen), "bfloat16" if self._is_bfloat16 else "float32")

    def compute_loss(self, model: Seq2Seq, inputs: Any, *_: Any, **__: Any) -> torch.Tensor:
        with self._precision():
            return self._objective.loss(model, inputs)

    def evaluate(self, *_: Any, **__: Any) -> dict[str, float]:
        step = self.state.global_step
        accuracy, loss = self._measure()
        if not math.isfinite(loss):
            raise InputError(f"Training diverged by step {step}: lower the learning rate")
        _log.info(
            "Step %d of %d: dev loss %.3f, accuracy %.1f%%", step, self.args.max_steps, loss, 100 * accuracy
        )
        metrics = {"eval_accuracy": accuracy, "eval_loss": loss}
        self.log(metrics)
        self._watch_curve(self.curve())
        if step in self._best_steps():
            self._snapshots.save(step)
        self.control.should_evaluate = False
        if self._has_stalled() and step < self.args.max_steps:
            _log.info("Stopping early: the dev set shows no more gain.")
            self.control.should_training_stop = True
        return metrics

    def curve(self) -> list[DevLoss]:
        return [DevLoss(entry["step"], round(entry["eval_loss"], 4)) for entry in self._history()]

    def drop_outranked_snapshots(self) -> None:
        self._snapshots.keep_only(self._best_steps())

    def _history(self) -> list[dict[str, Any]]:
        """The evaluations so far. The trainer's state carries them over a restart."""
        return [entry for entry in self.state.log_history if "eval_accuracy" in entry]

    def _best_steps(self) -> list[int]:
        if not self._can_judge:
            return [self._history()[-1]["step"]]
        ranked = sorted(self._history(), key=lambda entry: (-entry["eval_accuracy"], entry["eval_loss"]))
        return [entry["step"] for entry in ranked[: self._options.average]]

    def _has_stalled(self) -> bool:
        history = self._history()
        lowest_loss = min(history, key=lambda entry: entry["eval_loss"])["step"]
        last_gain = max(lowest_loss, self._best_steps()[0])
        return sum(entry["step"] > last_gain for entry in history) >= self._options.patience

    def _merit_of_average(self, steps: list[int]) -> tuple[float, float]:
        self._snapshots.load_average(steps)
        accuracy, loss = self._measure()
        return accuracy, -loss

    @torch.no_grad()
    def _measure(self) -> tuple[float, float]:
        """The share of dev tokens predicted rightly, and their mean loss."""
        self._network.eval()
        batches = (self._prepare_inputs(collate(batch)) for batch in self._dev)
        with self._precision():
            tallies = [self._objective.tally(self._network, batch) for batch in batches]
        right, loss, tokens = map(sum, zip(*tallies, strict=True))
        return right / tokens, loss / tokens

    def _precision(self) -> torch.autocast:
        return torch.autocast(self.args.device.type, torch.bfloat16, enabled=self._is_bfloat16)


class _Reporter(TrainerCallback):
    def __init__(self, trainer: TranslationTrainer, progress: Progress) -> None:
        self._trainer, self._progress = trainer, progress

    def on_step_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        control.should_evaluate |= state.global_step >= state.max_steps
        self._progress("training", state.global_step, state.max_steps)

    def on_save(self, *_: Any, **__: Any) -> None:
        """Until a checkpoint is whole, a restart may still need the snapshots of the one before."""
        self._trainer.drop_outranked_snapshots()
