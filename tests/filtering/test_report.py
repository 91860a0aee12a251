import pickle
from collections import Counter

from lxml import html

from aligner.filtering.evidence import Evidence
from aligner.filtering.judge import Verdict
from aligner.filtering.pairs import FilterStats
from aligner.filtering.report import ReportBuilder
from aligner.pair import Pair
from aligner.scoring.fused import Scores

HOSTILE = "<script>alert(1)</script> & $total"


def reported(count):
    report, tally = ReportBuilder(0.9, 1.7), Counter()
    for number in range(count):
        score = number % 170 / 100
        verdict = Verdict(Scores(score, 0, 0, 0), ("low_score",) if score < 0.9 else ())
        verdict = verdict if number else Verdict(None, ("<i>",))
        report.count(verdict)
        report.offer(number, Pair(HOSTILE, "long " * 500), verdict)
        tally[verdict.reasons] += 1
    return report, FilterStats.of(tally, ["<b>swapped"])


def test_the_page():
    report, stats = reported(170)
    page = html.fromstring(report.page(stats, "<u>signed"))
    assert page.findtext(".//h1") == "Kept 80 of 170 pairs (47.1%)"
    assert not page.xpath("//script | //i | //u | //*[@src or @href]")
    bars = [title.split(": ")[1].split() for title in page.xpath("//rect/title/text()")]
    assert [sum(int(n) for n, kind in bars if kind == wanted) for wanted in ("kept", "rejected")] == [80, 89]
    reasons, above, below, *examples = (
        [[cell.text_content().strip() for cell in row] for row in table[1:]] for table in page.iter("table")
    )
    assert [row[:2] for row in reasons] == [["low_score", "89"], ["<i>", "1"]]
    assert [row[1] for row in above + below] == [f"{n / 100:.3f}" for n in range(99, 79, -1)]
    assert [len(rows) for rows in examples] == [1]
    assert above[0][3] == HOSTILE


def test_memory_does_not_grow():
    small, large = (len(pickle.dumps(reported(count)[0])) for count in (500, 10_000))
    assert large < 1.1 * small


def test_evidence_is_marked_and_stays_text():
    evidence = Evidence("source", 0, 10, "unmatched"), Evidence("source", 1, 7, "tags")
    verdict = Verdict(None, ("tags",), evidence=(*evidence, Evidence("target", 298, 900, "tags")))
    report = ReportBuilder(0.9, 1.7)
    report.count(verdict)
    report.offer(0, Pair(HOSTILE, "long " * 500), verdict)
    page = html.fromstring(report.page(FilterStats.of(Counter([("tags",)]), ()), ""))
    marks = [(mark.text, mark.get("title")) for mark in page.xpath("//td/mark")]
    assert marks == [("<", None), ("script", "tags"), (">al", None), ("g ", "tags")]
