import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from aligner import InputError, align
from aligner.alignment.folders import aligning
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


def test_two_files_leave_out_the_rejected_pairs_that_they_cannot_mark(run, story):
    result = run("align a.en a.zh --lines -o out.en -o out.zh --threshold 1.69")
    assert "11 one-sided or rejected links are left out" in result.stderr
    assert not Path("out.zh").read_text().strip()


def test_a_tmx_names_its_document_and_counts_what_it_cannot_carry(run, story, bakery):
    result = run("align a.en a.zh --lines -o out.tmx --source-lang EN-gb")
    assert "1 one-sided or rejected links are left out" in result.stderr
    first = rows("out.tmx")[0]
    assert (first.pair.target, first.field("document")) == (bakery[1][0], "a.en")
    assert first.number("score") > 0.9 and 0.5 < first.number("confidence") <= 1
    assert (
        'xml:lang="en-GB"' in Path("out.tmx").read_text() and "creationdate=" in Path("out.tmx").read_text()
    )


def test_mine_and_lexicon(run, story):
    assert len(json.loads(run("mine a.en a.zh --lines --output-format json").stdout)["pairs"]) == 11
    run("align a.en a.zh --lines -o out.tsv")
    assert "butter\t黄油\t1" in run("lexicon out.tsv").stdout.splitlines()


@pytest.mark.parametrize(
    "line",
    [
        "align a.en a.zh -o a.en -o b.zh",
        "mine a.en a.zh -o b.en -o a.zh",
        "mine a.en a.zh --settings kept.json -o kept.json",
        *(
            f"align a.en a.zh --lines --{option} kept.json -o kept.json"
            for option in ("settings", "fitted", "anchors", "source-translation", "target-translation")
        ),
    ],
)
def test_an_input_is_never_overwritten(run, story, line):
    write("kept.json", ["{}"])
    with pytest.raises(InputError, match="also an input"):
        run(line)


@pytest.mark.parametrize(
    "output",
    ["x.docx", "x.tmx --output-format json", "x.json --output-format links", "x.links --output-format tsv"],
)
def test_a_name_that_promises_another_format_is_refused(run, story, output):
    with pytest.raises(InputError, match=r"format of|its name says"):
        run(f"align a.en a.zh -o {output}")
    assert not list(Path().glob("x.*"))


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


def test_files_that_are_no_documents_are_listed(run, folders):
    names = ["en/b.rtf", "zh/b.rtf", "en/more/c.text"]
    for name in [*names, "en/.DS_Store"]:
        write(name, ["Hello."])
    Path("en/linked").symlink_to(Path("zh").absolute())
    result = run("align en zh --lines -o all.tsv")
    listed = [line.split()[0] for line in result.stderr.splitlines() if "was left out" in line]
    assert (result.exit_code, listed) == (0, sorted([*names, "en/linked"]))


@pytest.mark.parametrize(
    ("output", "cause"),
    [
        ("en/notes.txt", "also an input"),
        ("out --output-format json --settings out/comet.en.txt.json", "also an input"),
        ("en/all.txt", "a later run"),
        ("en/all.en -o zh/all.zh", "a later run"),
        ("zh/out --output-format txt", "a later run"),
    ],
)
def test_an_output_neither_replaces_an_input_nor_becomes_one(run, folders, output, cause):
    write("out/comet.en.txt.json", ["{}"])
    with pytest.raises(InputError, match=cause):
        run(f"align en zh --lines -o {output}")


@pytest.fixture
def mixed_folders(folders):
    write("en/ferry.txt", ["The ferry leaves the harbour at seven every morning."])
    write("zh/ferry.txt", ["Le bateau quitte le port à sept heures chaque matin."])
    write("en/title.txt", ["Menu"])
    write("zh/title.txt", ["Menu du jour"])


@pytest.mark.parametrize("name", ["all.tsv", "all.jsonl"])
def test_each_row_names_the_languages_of_its_document(run, mixed_folders, name):
    run(f"align en zh --lines -o {name}")
    assert {tuple(map(row.field, ("document", "source_lang", "target_lang"))) for row in rows(name)} == {
        ("Bakery.en.txt", "en", "zh"),
        ("comet.en.txt", "en", "zh"),
        ("ferry.txt", "en", "fr"),
        ("title.txt", "en", "fr"),
    }


def test_each_unit_carries_the_languages_of_its_document(run, mixed_folders):
    run("align en zh --lines -o all.tmx")
    assert re.findall('xml:lang="(.*?)"', Path("all.tmx").read_text()) == ["en", "zh"] * 22 + ["en", "fr"] * 2
    with pytest.raises(InputError, match="one pair of languages"):
        run("align en zh --lines -o all.en -o all.zh")


def test_a_small_alignment_and_mining_import_neither_faiss_nor_torch(bakery):
    """On macOS the two abort a process that holds both."""
    align(*bakery)  # the encoder is converted by now
    script = f"""
import sys, aligner
assert aligner.align(*{bakery}).pairs and aligner.mine(*{bakery}).pairs
print(sorted({{"faiss", "torch"}} & sys.modules.keys()))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\n"


def test_the_default_filter_loads_no_compiler_and_a_first_chinese_pair_loads_the_dictionary():
    script = """
import sys, aligner
from aligner.filtering import corpus
assert aligner.filter_pairs([("Good morning.", "早上好。")]).kept
print(sorted({"numba", "rjieba"} & sys.modules.keys()))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "['rjieba']\n"


def test_a_stopped_run_goes_on_unless_its_settings_changed(run, folders, monkeypatch):
    plain, align, calls = run("align en zh --lines").stdout_bytes, aligning.align, []

    def stopping(*texts, **options):
        calls.append(len(texts[0]))
        if len(calls) in (2, 4):
            raise MemoryError
        return align(*texts, **options)

    monkeypatch.setattr(aligning, "align", stopping)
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
    monkeypatch.setattr("aligner.alignment.learned.fitting._STEPS", 40)
    write("own/a.en", bakery[0] + comet[0])
    write("own/a.zh", bakery[1] + comet[1])
    write("own/a.gold", [f"[{n}]:[{n}]" for n in range(22)])
    run(f"fit own --source-lang en --target-lang zh -o own.npz {start}")
    fitted = run("align own/a.en own/a.zh --lines --fitted own.npz -o out.links")
    assert Path("out.links").read_text() == Path("own/a.gold").read_text()
    shipped = run("align own/a.en own/a.zh --lines")
    assert fitted.stderr.split("learned@")[1] != shipped.stderr.split("learned@")[1]
