import random
from contextlib import ExitStack
from types import SimpleNamespace

import pytest

from aligner.filtering.criteria import Criteria
from aligner.filtering.cut import verdict_at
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
    with ExitStack() as stack:
        writer = verdicts.VerdictWriter(tmp_path / verdicts.FILE_NAME, Criteria(), stack, corpus)
        for index in range(600):
            pair = Pair(f"Room {index}", f"Zimmer {index}")
            rules = chance.choice([(), (), ("incomplete",), ("numbers",), ("markup", "numbers")])
            scores = None if "numbers" in rules else Scores(chance.randrange(171) / 100, 0, 0, 0)
            writer.add(SimpleNamespace(pair=pair), verdict_at(0.9, Verdict(scores, rules)))
            streamed.count(verdict := verdict_at(cut, Verdict(scores, rules)))
            streamed.offer(index, pair, verdict)
        writer.finish("")
    with verdicts.opened(tmp_path) as database:
        verdicts.fill_report(stored, database, threshold)
    assert stored.report() == streamed.report()
    assert stored.report().total == 600
