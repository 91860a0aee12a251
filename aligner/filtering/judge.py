"""The verdict on a pair: cheap rules, then the fused score, then the rules that need the encoder."""

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from aligner.embedding.encoder import Encoder
from aligner.embedding.loading import load_encoder
from aligner.embedding.store import EmbeddingStore
from aligner.filtering.criteria import MIN_SURENESS, Criteria
from aligner.filtering.evidence import UNMATCHED, Evidence, Objections, evidence_of
from aligner.filtering.exact.measuring import Measures, measure, networks_for
from aligner.filtering.rules.checks import PairRules
from aligner.filtering.rules.quality import quality_despite
from aligner.pair import Pair
from aligner.runtime.progress import Progress, silent
from aligner.scoring.fused import Scores
from aligner.version import VERSION

LOW_SCORE, LOW_QUALITY = "low_score", "low_quality"
SCORE_FIELDS = ("score", "bleu", "cosine", "manhattan")
ESTIMATED, QUALITY, EVIDENCE = "estimated", "quality", "evidence"

_PAIRS_AT_ONCE = 2048


@dataclass(frozen=True, slots=True)
class Verdict:
    scores: Scores | None  # None where the encoder did not run
    reasons: tuple[str, ...]
    estimated: bool = False  # whether `fast` estimated the scores
    quality: float | None = None  # the probability that the pair is a good translation
    evidence: tuple[Evidence, ...] = ()

    @property
    def accepted(self) -> bool:
        return not self.reasons

    def fields(self) -> dict[str, Any]:
        scores = {name: getattr(self.scores, name, None) for name in SCORE_FIELDS}
        if self.estimated:
            scores[ESTIMATED] = True
        verdict = {"accepted": self.accepted, "reasons": list(self.reasons)}
        return scores | verdict | {QUALITY: self.quality, EVIDENCE: list(self.evidence)}


@dataclass(frozen=True)
class Judge:
    """Holds no model and no state, so it can be sent to another process. Languages are canonical codes."""

    criteria: Criteria
    source_lang: str
    target_lang: str
    encoder: str | None = None  # a sentence-transformers model or folder, in place of ALIGNER_ENCODER
    min_sureness: float = MIN_SURENESS  # With `fast`, pairs whose verdict is less sure get exact scores.
    is_swapped: bool = False  # whether the corpus as a whole has its languages the other way round

    def objections(self, pairs: Sequence[Pair]) -> list[Objections]:
        """Of the cheap rules that look at one pair."""
        rules = PairRules(self.criteria.rules, *self._langs, self.is_swapped)
        return [rules.objections(pair.source, pair.target) for pair in pairs]

    def verdicts_by_rules(self, pairs: Sequence[Pair]) -> list[Verdict]:
        """Without the encoder."""
        return [Verdict(None, tuple(each), evidence=evidence_of(each)) for each in self.objections(pairs)]

    def verdicts(self, pairs: Sequence[Pair], progress: Progress = silent) -> list[Verdict]:
        """Only pairs that pass the cheap rules reach the encoder."""
        by_rules = self.verdicts_by_rules(pairs)
        passed = [pair for pair, verdict in zip(pairs, by_rules, strict=True) if verdict.accepted]
        scored = iter(self._by_encoder(passed, progress, None))
        knows_quality = len(passed) < len(pairs) and bool(networks_for(load_encoder(self.encoder)))
        return [
            next(scored)
            if verdict.accepted
            else replace(verdict, quality=quality_despite(verdict.reasons, None) if knows_quality else None)
            for verdict in by_rules
        ]

    def scored_verdicts(
        self, pairs: Sequence[Pair], progress: Progress = silent, store: EmbeddingStore | None = None
    ) -> list[Verdict]:
        """Every pair is scored, whatever the rules say. Texts in `store` are not embedded again."""
        return [
            replace(
                scored,
                reasons=ruled.reasons + scored.reasons,
                quality=scored.quality and quality_despite(ruled.reasons, scored.quality),
                evidence=tuple(sorted(ruled.evidence + scored.evidence)),
            )
            for ruled, scored in zip(
                self.verdicts_by_rules(pairs), self._by_encoder(pairs, progress, store), strict=True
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
                from aligner.filtering.fast.estimates import fast_signature

                parts["fast"] = fast_signature(encoder)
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
            measured: dict[int, Measures] = {}
            if self.criteria.fast and not known:
                measured = self._estimated(part, report)
                report = partial(_report_part, progress, start + len(part), 0, len(pairs))
            left = {index: pair for index, pair in enumerate(part) if index not in measured}
            with nullcontext(known) if known else EmbeddingStore(self._whole_encoder()) as store:
                exact = measure(list(left.values()), self.criteria, self._langs, store, report)
            measured.update(zip(left, exact, strict=True))
            verdicts += [self._verdict(pair, measured[index]) for index, pair in enumerate(part)]
            progress("Scoring", len(verdicts), len(pairs))
        return verdicts

    def _whole_encoder(self) -> Encoder:
        # Batches affect rounding, and the few unsure pairs of `fast` must score alike on any machine.
        encoder = load_encoder(self.encoder)
        return encoder.unshared() if self.criteria.fast else encoder

    @property
    def _langs(self) -> tuple[str, str]:
        return self.source_lang, self.target_lang

    def _estimated(self, pairs: Sequence[Pair], progress: Progress) -> dict[int, Measures]:
        from aligner.filtering.fast.estimates import clear_estimates  # Numba is slow to import

        encoder = load_encoder(self.encoder)
        return clear_estimates(pairs, self.criteria, self._langs, encoder, self.min_sureness, progress)

    def _verdict(self, pair: Pair, measures: Measures) -> Verdict:
        scores, quality, objections, unmatched, estimated = measures
        is_low = scores.score < self.criteria.threshold_for(has_translation=pair.has_translation)
        reasons = (LOW_SCORE,) * is_low + tuple(objections)
        evidence = evidence_of(objections | {UNMATCHED: unmatched})
        return Verdict(scores, reasons, estimated, quality and round(quality, 4), evidence)


def _report_part(
    progress: Progress, start: int, size: int, whole: int, _: str, done: int, total: int | None
) -> None:
    progress("Scoring", start + size * done // (total or 1), whole)


def score_fields(criteria: Criteria) -> tuple[str, ...]:
    """The columns of a scored file."""
    return (*SCORE_FIELDS, *[ESTIMATED] * criteria.fast, QUALITY, EVIDENCE)


def bleu_source(pairs: Sequence[Pair]) -> str:
    """What the BLEU term of these pairs is computed from, for the signature."""
    kinds = {"translations" if pair.has_translation else "gloss" for pair in pairs}
    return "+".join(sorted(kinds)) or "gloss"
