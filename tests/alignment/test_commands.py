import json
import subprocess
from pathlib import Path

import pytest

from aligner import InputError
from aligner.alignment import files
from aligner.formats import read_corpus


def write(name, lines, encoding="utf-8"):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text("\n".join(lines) + "\n", encoding)


def rows(path):
    with read_corpus(path) as corpus:
        return list(corpus)


@pytest.fixture
def story(run, bakery):
    write("a.en", bakery[0])
    write("a.zh", bakery[1][:6] + bakery[1][7:], "gb18030")
    write("a.gold", [f"[{n}]:[{n - (n > 6)}]" if n != 6 else "[6]:[]" for n in range(12)])


@pytest.fixture
def folders(run, bakery, comet):
    for name, text in ("Bakery", bakery), ("comet", comet):
        write(f"en/{name}.en.txt", text[0])
        write(f"zh/{name.lower()}_zh-CN.txt", text[1])
    write("en/notes.txt", ["Remember to water the plants on Friday."])


@pytest.mark.parametrize("name", ["out.tsv", "out.jsonl", "out.csv.gz", "out.xlsx", "out.links"])
def test_what_align_writes_can_be_evaluated(run, story, name):
    run(f"align a.en a.zh --lines -o {name}")
    assert run(f"evaluate {name} a.gold").stdout == "precision\t1.0000\nrecall\t1.0000\nf1\t1.0000\n"


def test_a_tmx_names_its_document_and_counts_what_it_cannot_carry(run, story, bakery):
    result = run("align a.en a.zh --lines -o out.tmx --source-lang EN-gb")
    assert "1 one-sided links are left out" in result.stderr
    first = rows("out.tmx")[0]
    assert (first.pair.target, first.field("document")) == (bakery[1][0], "a.en")
    assert first.number("score") > 0.9 and 0.5 < first.number("confidence") <= 1
    assert (
        'xml:lang="EN-gb"' in Path("out.tmx").read_text() and "creationdate=" in Path("out.tmx").read_text()
    )


def test_mine_and_lexicon(run, story):
    assert len(json.loads(run("mine a.en a.zh --lines --output-format json").stdout)["pairs"]) == 11
    run("align a.en a.zh --lines -o out.tsv")
    assert "butter\t黄油\t1" in run("lexicon out.tsv").stdout.splitlines()


def test_an_input_is_never_overwritten(run, story):
    with pytest.raises(InputError, match="also an input"):
        run("align a.en a.zh -o a.en -o b.zh")


def test_a_bad_gold_line_is_named(run, story):
    write("bad.gold", ["[0]:[0]", "", "1-1"])
    with pytest.raises(InputError, match="line 3"):
        run("evaluate a.gold bad.gold")


def test_folders_are_paired_by_name(run, folders):
    result = run("align en zh --lines -o out --output-format jsonl")
    assert [len(rows(path)) for path in sorted(Path("out").iterdir())] == [12, 10]
    assert "notes.txt has no counterpart" in result.stderr


def test_folders_are_paired_by_content(run, folders):
    Path("zh/bakery_zh-CN.txt").rename("zh/2.txt")
    Path("zh/comet_zh-CN.txt").rename("zh/1.txt")
    with pytest.raises(InputError, match="by content"):
        run("align en zh --lines")
    run("align en zh --lines --by-content -o all.tsv")
    assert [(row.field("document"), row.field("accepted")) for row in rows("all.tsv")] == [
        ("Bakery.en.txt", "true")
    ] * 12 + [("comet.en.txt", "true")] * 10


def test_an_unreadable_document_stops_no_other(run, folders):
    Path("zh/notes.docx").write_bytes(b"PK not a document")
    result = run("align en zh --lines -o all.tsv")
    assert result.exit_code == 1 and "notes.docx" in result.stderr
    assert len(rows("all.tsv")) == 22


def test_a_stopped_run_goes_on_unless_its_settings_changed(run, folders, monkeypatch):
    plain, align, calls = run("align en zh --lines").stdout_bytes, files.align, []

    def stopping(*texts, **options):
        calls.append(len(texts[0]))
        if len(calls) in (2, 4):
            raise MemoryError
        return align(*texts, **options)

    monkeypatch.setattr(files, "align", stopping)
    for changed in ("", "--threshold 1"):
        with pytest.raises(MemoryError):
            run(f"align en zh --lines -o all.tsv {changed}")
    assert not Path("all.tsv").exists()
    run("align en zh --lines -o all.tsv")
    assert calls == [12, 10, 12, 10, 10]
    assert Path("all.tsv").read_bytes() == plain
    assert not list(Path().glob(".all*"))


def test_folders_on_ray_give_the_same_bytes(use_tiny_encoder, cluster, run, folders, command):
    on_ray = subprocess.run(
        [*command, "align", "en", "zh", "--ray", cluster[1]], capture_output=True, check=True
    )
    assert on_ray.stdout == run("align en zh").stdout_bytes


@pytest.mark.parametrize("start", ["", "--from-scratch --layer 6"])
def test_weights_fitted_to_ones_own_links_are_used(run, bakery, comet, start, monkeypatch):
    monkeypatch.setattr("aligner.alignment.fitting._STEPS", 40)
    write("own/a.en", bakery[0] + comet[0])
    write("own/a.zh", bakery[1] + comet[1])
    write("own/a.gold", [f"[{n}]:[{n}]" for n in range(22)])
    run(f"fit own --source-lang en --target-lang zh -o own.npz {start}")
    fitted = run("align own/a.en own/a.zh --lines --fitted own.npz -o out.links")
    assert Path("out.links").read_text() == Path("own/a.gold").read_text()
    shipped = run("align own/a.en own/a.zh --lines")
    assert fitted.stderr.split("learned@")[1] != shipped.stderr.split("learned@")[1]
