"""The verdict on a pair: cheap rules, then the fused score, then the rule that needs the encoder."""

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from aligner.embedding.encoder import Encoder
from aligner.embedding.loading import load_encoder
from aligner.embedding.store import EmbeddingStore
from aligner.embedding.word_table import load_word_table
from aligner.filtering.criteria import Criteria
from aligner.filtering.evidence import Evidence
from aligner.filtering.fast.estimates import MIN_SURENESS, Measures, clear_estimates, fast_weights
from aligner.filtering.rules.checks import PairRules
from aligner.filtering.rules.incomplete import completeness
from aligner.pair import Pair
from aligner.runtime.progress import Progress, silent
from aligner.scoring.bleu import bleu
from aligner.scoring.fused import Scores, cosine_similarity, manhattan_similarity
from aligner.scoring.tokens import token_matches
from aligner.version import VERSION

LOW_SCORE = "low_score"
SCORE_FIELDS = ("score", "bleu", "cosine", "manhattan")
ESTIMATED = "estimated"

_PAIRS_AT_ONCE = 2048


@dataclass(frozen=True, slots=True)
class Verdict:
    scores: Scores | None  # None where the encoder did not run
    reasons: tuple[str, ...]
    estimated: bool = False  # whether `fast` estimated the scores
    quality: float | None = None
    evidence: tuple[Evidence, ...] = ()

    @property
    def accepted(self) -> bool:
        return not self.reasons

    def fields(self) -> dict[str, Any]:
        scores = {name: getattr(self.scores, name, None) for name in SCORE_FIELDS}
        if self.estimated:
            scores[ESTIMATED] = True
        return scores | {"accepted": self.accepted, "reasons": list(self.reasons)}


@dataclass(frozen=True)
class Judge:
    """Holds no model and no state, so it can be sent to another process. Languages are canonical codes."""

    criteria: Criteria
    source_lang: str
    target_lang: str
    encoder: str | None = None  # a sentence-transformers model or folder, in place of ALIGNER_ENCODER
    min_sureness: float = MIN_SURENESS  # With `fast`, pairs whose verdict is less sure get exact scores.

    def objections(self, pairs: Sequence[Pair]) -> list[list[str]]:
        """The reasons of the cheap rules that look at one pair."""
        rules = PairRules(self.criteria.rules, self.source_lang, self.target_lang)
        return [rules.reasons(pair.source, pair.target) for pair in pairs]

    def verdicts(self, pairs: Sequence[Pair], progress: Progress = silent) -> list[Verdict]:
        """Only pairs that pass the cheap rules reach the encoder."""
        objections = self.objections(pairs)
        passed = [pair for pair, reasons in zip(pairs, objections, strict=True) if not reasons]
        scored = iter(self._by_encoder(passed, progress, None))
        return [Verdict(None, tuple(reasons)) if reasons else next(scored) for reasons in objections]

    def scored_verdicts(
        self, pairs: Sequence[Pair], progress: Progress = silent, store: EmbeddingStore | None = None
    ) -> list[Verdict]:
        """Every pair is scored, whatever the rules say. Texts in `store` are not embedded again."""
        return [
            replace(verdict, reasons=(*reasons, *verdict.reasons))
            for reasons, verdict in zip(
                self.objections(pairs), self._by_encoder(pairs, progress, store), strict=True
            )
        ]

    def signature(self, bleu_source: str | None = "gloss", method: str | None = None) -> str:
        """`bleu_source` is None for a run without the encoder."""
        parts = {"version": VERSION}
        if bleu_source and (model := self.criteria.bleu_model):
            from aligner.filtering.hypotheses import model_signature

            bleu_source = model_signature(model)
        if bleu_source:
            thresholds = (
                self.criteria.threshold_for(has_translation=kind != "gloss")
                for kind in bleu_source.split("+")
            )
            encoder = load_encoder(self.encoder)
            parts |= {
                "encoder": f"{encoder.name}@{encoder.revision[:8]}",
                "bleu": bleu_source,
                "weights": ",".join(f"{name}={weight:g}" for name, weight in self.criteria.weights),
                "threshold": "+".join(dict.fromkeys(f"{threshold:g}" for threshold in thresholds)),
            }
            if self.criteria.fast:
                parts["fast"] = fast_weights().digest + load_word_table(encoder).digest[:4]
        parts |= {"rules": self.criteria.rules.signature()} | ({"method": method} if method else {})
        return "|".join(f"{name}:{value}" for name, value in parts.items())

    def _by_encoder(
        self, pairs: Sequence[Pair], progress: Progress, known: EmbeddingStore | None
    ) -> list[Verdict]:
        verdicts: list[Verdict] = []
        for start in range(0, len(pairs), _PAIRS_AT_ONCE):
            part = pairs[start : start + _PAIRS_AT_ONCE]
            if model := self.criteria.bleu_model:
                from aligner.filtering.hypotheses import with_translations  # slow to import, and seldom used

                part = with_translations(part, model, self.source_lang, self.target_lang, progress)
            report = partial(_report_part, progress, start, len(part), len(pairs))
            estimated: dict[int, Measures] = {}
            if self.criteria.fast and not known:
                estimated = self._estimated(part, report)
                report = partial(_report_part, progress, start + len(part), 0, len(pairs))
            left = {index: pair for index, pair in enumerate(part) if index not in estimated}
            with nullcontext(known) if known else EmbeddingStore(self._whole_encoder()) as store:
                store.add(
                    (text.strip() for pair in left.values() for text in (pair.source, pair.target)), report
                )
                measured = estimated | {index: self._measure(pair, store) for index, pair in left.items()}
            verdicts += [
                self._verdict(pair, *measured[index], index in estimated) for index, pair in enumerate(part)
            ]
            progress("Scoring", len(verdicts), len(pairs))
        return verdicts

    def _whole_encoder(self) -> Encoder:
        # Batches affect rounding, and the few unsure pairs of `fast` must score alike on any machine.
        encoder = load_encoder(self.encoder)
        return encoder.unshared() if self.criteria.fast else encoder

    def _estimated(self, pairs: Sequence[Pair], progress: Progress) -> dict[int, Measures]:
        languages, table = (self.source_lang, self.target_lang), load_word_table(load_encoder(self.encoder))
        return clear_estimates(pairs, self.criteria, languages, table, self.min_sureness, progress)

    def _measure(self, pair: Pair, store: EmbeddingStore) -> Measures:
        source, target = store[pair.source.strip()], store[pair.target.strip()]
        if not (len(source.ids) and len(target.ids)):
            return Scores.of(self.criteria.weights, 0, 0, 0), 1.0
        matches = token_matches(source, target, store.encoder)
        cosine = float(cosine_similarity(source.vector, target.vector))
        manhattan = float(manhattan_similarity(source.vector, target.vector))
        parts = bleu(pair, matches, self.source_lang, self.target_lang), cosine, manhattan
        complete = (
            completeness(pair, matches, cosine, store.encoder) if self.criteria.rules.incomplete else 1.0
        )
        return Scores.of(self.criteria.weights, *parts), complete

    def _verdict(self, pair: Pair, scores: Scores, complete: float, estimated: bool) -> Verdict:
        rule = self.criteria.rules.incomplete
        objections = {
            LOW_SCORE: scores.score < self.criteria.threshold_for(has_translation=pair.has_translation),
            "incomplete": rule and complete < rule.min_probability,
        }
        return Verdict(scores, tuple(code for code, objects in objections.items() if objects), estimated)


def _report_part(
    progress: Progress, start: int, size: int, whole: int, _: str, done: int, total: int | None
) -> None:
    progress("Scoring", start + size * done // (total or 1), whole)


def score_fields(criteria: Criteria) -> tuple[str, ...]:
    """The columns of a scored file."""
    return (*SCORE_FIELDS, ESTIMATED) if criteria.fast else SCORE_FIELDS


def bleu_source(pairs: Sequence[Pair]) -> str:
    """What the BLEU term of these pairs is computed from, for the signature."""
    kinds = {"translations" if pair.has_translation else "gloss" for pair in pairs}
    return "+".join(sorted(kinds)) or "gloss"
