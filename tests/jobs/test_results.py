import gzip
import io
import json
from dataclasses import asdict, replace
from zipfile import ZipFile

import pytest

from aligner import align, filter_corpus
from aligner.filtering.criteria import Criteria
from aligner.filtering.outputs import CorpusOutput
from aligner.formats import CORPUS_FORMATS, read_corpus
from aligner.jobs import store
from aligner.jobs.results import job_pairs
from aligner.review.evidence import RowEvidence
from aligner.review.merging import with_rows
from aligner.review.rows import Row, RowSentence, Splice, rows_of
from aligner.review.store import load_rows, save_edit

pytestmark = pytest.mark.usefixtures("use_tiny_encoder")

SOURCE = "The cat sleeps all day. We read two books. Nobody came home."
TARGET = "Die Katze schlaeft den ganzen Tag. Wir lesen zwei Buecher. Niemand kam nach Hause."
LANGS = {"source_lang": "en", "target_lang": "de"}
ROWS = [
    "note\ten\tde",
    "a\tThe cat sleeps all day.\tDie Katze schlaeft den ganzen Tag.",
    "b\tWe read two books.\tWir lesen zwei Buecher.",
    "c\tTake 20 mg daily.\tNehmen Sie taeglich 50 mg.",
    "d\tWe read two books.\tWir lesen zwei Buecher.",
    "only one column",
    "e\tNobody came home.\tNiemand kam nach Hause.",
    "f\tThe harbour is closed in winter.\tDer Hafen ist im Winter geschlossen.",
]
RULES = {"incomplete": False, "wrong_language": False}
TMX = """<tmx version="1.4"><header srclang="en"/><body>
<tu tuid="7" usagecount="3"><tuv xml:lang="en"><seg>Press <bpt i="1">&lt;b></bpt>Start<ept i="1">&lt;/b></ept> now.</seg></tuv>
<tuv xml:lang="de"><seg>Jetzt auf Anfang klicken.</seg></tuv></tu>
<tu><tuv xml:lang="en"><seg>Take 20 mg.</seg></tuv><tuv xml:lang="de"><seg>Nimm 50 mg.</seg></tuv></tu>
</body></tmx>"""  # noqa: E501


def sides(reply):
    with ZipFile(io.BytesIO(reply.content)) as archive:
        return {name: archive.read(name).decode().splitlines() for name in archive.namelist()}


def test_an_alignment_is_the_librarys_in_every_format(jobs, tmp_path):
    files = {
        "../../\u4e66 =1;.txt.gz": gzip.compress(SOURCE.encode()),
        "b.HTML": f"<p>{TARGET}".encode("utf-16"),
    }
    job_id = jobs.run("align", files, **LANGS)
    expected = align(SOURCE, TARGET, **LANGS)
    assert jobs.download(job_id, format="json").json() == json.loads(json.dumps(asdict(expected)))
    pairs = [(pair.source, pair.target) for pair in expected.pairs if all(pair.link)]
    assert pairs

    for format in CORPUS_FORMATS:
        (tmp_path / "file").write_bytes(
            jobs.download(job_id, format=format.upper(), compression="gz").content
        )
        with read_corpus(tmp_path / "file", format=format) as corpus:
            read = [(record.pair.source, record.pair.target) for record in corpus]
        assert [pair for pair in read if all(pair)] == pairs
    assert sides(jobs.download(job_id, format="zip")) == {
        "source.en.txt": [pair.source for pair in expected.pairs],
        "target.de.txt": [pair.target for pair in expected.pairs],
    }
    with job_pairs(job_id) as (source_lang, target_lang, found):
        assert (source_lang, target_lang, [(p.source, p.target) for p in found]) == ("en", "de", pairs)

    assert jobs.download(job_id).headers["Content-Disposition"] == (
        "attachment; filename=\"_ _1_.aligned.tmx\"; filename*=UTF-8''%E4%B9%A6%20%3D1%3B.aligned.tmx"
    )
    assert jobs.download(job_id, threshold=1).json()["message"].startswith("threshold does not apply")
    assert jobs.download(job_id, format="md").status_code == 422
    assert jobs.http.get(f"/jobs/{job_id}/report").status_code == 409
    assert jobs.http.post(f"/jobs/{job_id}/cancel").json()["status"] == "done"


def test_links_left_out_of_a_download_are_counted(jobs):
    job_id = jobs.run("align", {"a": SOURCE, "b": TARGET}, threshold=5)
    reply = jobs.download(job_id, format="jsonl", accepted_only=True)
    assert (reply.text, int(reply.headers["X-Left-Out"])) == ("", jobs.get(job_id)["summary"]["links"])


def test_mining_takes_lines(jobs):
    job_id = jobs.run("mine", {"a": "One. Two.\nThree.", "b": "Drei."}, lines=True, **LANGS)
    result = jobs.download(job_id, format="json").json()
    assert result["source_sentences"] == ["One. Two.", "Three."]
    assert result["signature"].endswith("method:mine")


def test_a_cut_at_any_threshold_equals_a_run_at_that_threshold(jobs, tmp_path, monkeypatch):
    (corpus := tmp_path / "corpus.tsv").write_text("\n".join(ROWS))
    job_id = jobs.run("filter", {"corpus.tsv": corpus.read_bytes()}, rules=RULES)
    report = jobs.http.get(f"/jobs/{job_id}/report").json()
    scores = sorted(sample["score"] for sample in report["samples"] if sample["score"])
    assert len(set(scores)) == sum(bar["passed_rules"] for bar in report["histogram"]) == 4

    for threshold, accepted in ((0, 4), (scores[2], 2), (2, 0)):
        output = CorpusOutput(tmp_path / "kept.tsv", tmp_path / "rejected.tsv")
        stats = filter_corpus(corpus, output, Criteria.of(threshold=threshold, rules=RULES)).stats
        with monkeypatch.context() as without:
            without.setenv("ALIGNER_ENCODER", str(tmp_path))
            for part in ("kept", "rejected"):
                reply = jobs.download(job_id, part=part, threshold=threshold)
                assert reply.content == (tmp_path / f"{part}.tsv").read_bytes()
            report = jobs.http.get(f"/jobs/{job_id}/report", params={"threshold": threshold}).json()
        assert (report["total"], report["accepted"], report["reasons"]) == (7, accepted, stats.reasons)
        assert {reason for sample in report["samples"] for reason in sample["reasons"]} == set(stats.reasons)
        assert sum(sample["accepted"] for sample in report["samples"]) == accepted


def test_a_filtered_tmx_keeps_its_attributes_and_inline_codes(jobs):
    job_id = jobs.run("filter", {"memory.TMX": TMX}, threshold=0, rules=RULES)
    kept = jobs.download(job_id).text
    assert '<tu tuid="7" usagecount="3">' in kept
    assert '<bpt i="1">&lt;b&gt;</bpt>Start' in kept
    assert "20 mg" not in kept
    assert '<prop type="x-reasons">numbers</prop>' in jobs.download(job_id, part="all").text
    with job_pairs(job_id) as (*_, pairs):
        assert [pair.source for pair in pairs if pair.accepted] == ["Press Start now."]


def test_two_files_come_back_as_two_with_undecodable_bytes_intact(jobs):
    files = {"c.en": b"We read books.\nBad \xff byte.\n", "c.de": b"Wir lesen.\nSchlechtes Byte.\n"}
    job_id = jobs.run("filter", files, threshold=0, rules=RULES, encoding="utf-8", **LANGS)
    assert list(sides(jobs.download(job_id)).values()) == [["We read books."], ["Wir lesen."]]
    assert b"Bad \xff byte.\tSchlechtes Byte." in jobs.download(job_id, part="rejected").content
    assert jobs.download(job_id, part="all", format="zip").status_code == 422


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"c.en": "a\nb\n", "c.de": "a\n"}, "c.en has 2 lines and c.de has 1"),
        ({"m.tmx": '<!DOCTYPE tmx [<!ENTITY e "x">]>' + TMX}, "m.tmx declares XML entities"),
    ],
)
def test_a_failure_calls_files_by_their_own_names(jobs, files, message):
    job = jobs.get(jobs.run("filter", files))
    assert (job["status"], job["error"]["code"]) == ("failed", "invalid_input")
    assert job["error"]["message"].startswith(message)


def test_one_upload_with_both_languages_keeps_its_times_through_a_review(jobs, tmp_path):
    cues = [("We will stay at home today.", "我们今天待在家里。"), ("It is raining outside.", "外面在下雨。")]
    srt = "".join(
        f"{n}\n00:00:0{n},000 --> 00:00:0{n},900\n{en}\n{zh}\n\n" for n, (en, zh) in enumerate(cues, 1)
    )
    job_id = jobs.run("align", {"film.srt": srt})
    folder = store.job_folder(job_id)
    _, rows = load_rows(folder)
    assert rows[0].source[0].times[0] == 1000
    # As from a client that knows nothing of times.
    sides = [[RowSentence(each.id, each.text) for row in rows for each in row.sides[n]] for n in (0, 1)]
    save_edit(folder, 0, [Splice(0, len(rows), [Row(*sides, "edited", None, None, settled=False)])])
    pair = jobs.download(job_id, format="jsonl").json()
    assert (pair["target"], pair["source_times"]) == ("我们今天待在家里。外面在下雨。", [1000, 2900])


def test_a_repaired_po_file_comes_back_as_one(jobs):
    catalog = 'msgid ""\nmsgstr "Language: zh\\n"\n\n#: a.c:1\nmsgid "We read."\nmsgstr "我 们 读 书。"\n'
    job_id = jobs.run("filter", {"a.po": catalog}, repair=True, threshold=0, rules=False)
    assert '#: a.c:1\nmsgid "We read."\nmsgstr "我们读书。"' in jobs.download(job_id).text
    assert jobs.http.get(f"/jobs/{job_id}/report").json()["samples"][0]["target"] == "我们读书。"


def test_evidence_and_quality_reach_reports_reviews_and_downloads(jobs):
    source, target = ["Sit down.", "Take 20 mg."], "Setzen, und 50 mg nehmen."

    def marked(pair):
        spans = (each for each in pair["evidence"] if each["reason"] == "numbers")
        return [pair[each["side"]][each["start"] : each["end"]] for each in spans]

    job_id = jobs.run("filter", {"a.tsv": f"{' '.join(source)}\t{target}\n"}, **LANGS)
    [sample] = jobs.http.get(f"/jobs/{job_id}/report", params={"threshold": 0}).json()["samples"]
    assert marked(sample) == ["20", "50"]
    assert {"quality", "evidence"} <= jobs.download(job_id, format="jsonl", part="all").json().keys()

    alignment = align([source[0], f"  {source[1]}"], [target], anchors=[([0, 1], [0])], **LANGS)
    [row] = rows_of(alignment)
    assert RowEvidence("source", 1, 7, 9, "numbers") in row.scores.evidence
    [pair] = with_rows(alignment, [row]).pairs
    assert (marked(asdict(pair)), pair.quality) == (["20", "50"], alignment.pairs[0].quality)
    [confirmed] = with_rows(alignment, [replace(row, status="confirmed")]).pairs
    assert not marked(asdict(confirmed))
