import random
from contextlib import ExitStack
from types import SimpleNamespace

import pytest

from aligner.filtering.criteria import Criteria
from aligner.filtering.cut import verdict_at
from aligner.filtering.evidence import Evidence
from aligner.filtering.judge import Verdict
from aligner.filtering.report import ReportBuilder
from aligner.jobs import verdicts
from aligner.pair import Pair
from aligner.scoring.fused import Scores


@pytest.mark.parametrize("threshold", [None, 0, 0.71, 2])
def test_the_report_of_stored_verdicts_equals_that_of_the_stream(tmp_path, threshold):
    chance, cut = random.Random(0), 0.9 if threshold is None else threshold
    streamed, stored = ReportBuilder(cut, 1.7), ReportBuilder(cut, 1.7)
    corpus = SimpleNamespace(source_lang="en", target_lang="de", warnings=[])
    judged = []
    with ExitStack() as stack:
        writer = verdicts.VerdictWriter(tmp_path / verdicts.FILE_NAME, Criteria(), stack, corpus)
        for index in range(600):
            pair = Pair(f"Room {index}", f"Zimmer {index}")
            rules = chance.choice([(), (), ("incomplete",), ("numbers",), ("markup", "numbers")])
            scores = None if "numbers" in rules else Scores(chance.randrange(171) / 100, 0, 0, 0)
            evidence = tuple(Evidence("target", 7, 8, rule) for rule in rules)
            estimated = bool(scores) and index % 3 == 0
            judged.append(Verdict(scores, rules, estimated=estimated, quality=index / 600, evidence=evidence))
            writer.add(SimpleNamespace(pair=pair), verdict_at(0.9, judged[-1]))
            streamed.count(verdict := verdict_at(cut, judged[-1]))
            streamed.offer(index, pair, verdict)
        writer.finish("")
    with verdicts.opened(tmp_path) as database:
        verdicts.fill_report(stored, database, threshold)
        assert list(verdicts.verdicts(database, threshold)) == [verdict_at(cut, each) for each in judged]
    assert stored.report() == streamed.report()
    assert stored.report().total == 600
    assert stored.report().estimated == sum(each.estimated for each in judged) > 0
