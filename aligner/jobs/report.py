"""What a filter job would keep at any threshold."""

from collections import Counter
from collections.abc import Iterable
from sqlite3 import Connection

from aligner.filtering.report import A_REASON, BINS, NEAR_THRESHOLD
from aligner.jobs import verdicts
from aligner.jobs.inputs import criteria_of
from aligner.jobs.schemas import Bar, FilterReport, Sample
from aligner.jobs.store import StoredJob
from aligner.jobs.upgrading import upgrade_verdicts


def filter_report(job: StoredJob, threshold: float | None) -> FilterReport:
    upgrade_verdicts(job)
    criteria = criteria_of(job)
    with verdicts.opened(job.folder) as database:
        groups = database.execute(
            "SELECT objections, count(*), count(*) FILTER (WHERE score < ifnull(?, threshold)) "
            "FROM verdicts GROUP BY 1",
            (threshold,),
        ).fetchall()
        reasons: Counter[str] = Counter()
        for objections, count, low in groups:
            for is_low, number in ((True, low), (False, count - low)):
                reasons += Counter(dict.fromkeys(verdicts.reasons_of(objections, is_low=is_low), number))
        return FilterReport(
            threshold=(job.view().summary or {})["threshold"] if threshold is None else threshold,
            total=sum(count for _, count, _ in groups),
            accepted=sum(count - low for objections, count, low in groups if not objections),
            histogram=_histogram(database, criteria.weights.total / BINS),
            reasons=dict(reasons.most_common()),
            samples=_samples(database, threshold, [objections for objections, *_ in groups if objections]),
        )


def _histogram(database: Connection, width: float) -> list[Bar]:
    # The small addend keeps a score on a bar's edge, such as 0.9, out of the bar below.
    rows = database.execute(
        "SELECT min(CAST(score / ? + 1e-9 AS INTEGER), ?), objections = '', count(*) "
        "FROM verdicts WHERE score IS NOT NULL GROUP BY 1, 2",
        (width, BINS - 1),
    )
    counts = Counter({(bar, passed): count for bar, passed, count in rows})
    return [
        Bar(
            low=round(bar * width, 8),
            high=round((bar + 1) * width, 8),
            passed_rules=counts[bar, True],
            failed_rules=counts[bar, False],
        )
        for bar in range(BINS)
    ]


def _samples(database: Connection, threshold: float | None, combinations: Iterable[str]) -> list[Sample]:
    def select(condition: str, value: object, most: int) -> list[Sample]:
        columns = f"number, source, target, {verdicts.COLUMNS}"
        found = []
        for number, source, target, *rest in database.execute(
            f"SELECT {columns} FROM verdicts WHERE {condition} LIMIT ?", (value, most)
        ):
            fields = verdicts.verdict_at(threshold, *rest).fields()
            found.append(Sample(index=number, source=source, target=target, **fields))
        return found

    samples = select(
        "objections = '' AND score >= ifnull(?, threshold) ORDER BY score", threshold, NEAR_THRESHOLD
    )[::-1]
    samples += select(
        "objections = '' AND score < ifnull(?, threshold) ORDER BY score DESC", threshold, NEAR_THRESHOLD
    )
    shown: Counter[str] = Counter()
    for objections in sorted(combinations, key=lambda codes: codes.count(",")):  # the clearest cases first
        codes = objections.split(",")
        wanted = A_REASON - min(shown[code] for code in codes)
        found = select("objections = ? ORDER BY score DESC", objections, max(wanted, 0))
        shown.update(codes * len(found))
        samples += found
    return samples
