import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from aligner.errors import AlignerError, InputError
from aligner.memory import (
    delete_memory,
    export_memory,
    import_corpus,
    import_pairs,
    index,
    list_memories,
    search,
)
from aligner.memory.similarity import similarity, wording

FERRY = {"The ferry leaves at seven.": "渡轮七点出发。", "The library opens at nine.": "图书馆九点开门。"}


def targets(text, **options):
    return [match.target for match in search(text, **options)]


def sizes():
    return [(each.name, each.source_lang, each.target_lang, each.segments) for each in list_memories()]


def test_one_pair_of_languages_under_any_spelling_and_in_both_directions(store):
    assert store(FERRY, source="EN-us", target="zh_CN").added == 2
    again = store([(target, source) for source, target in FERRY.items()], source="zh-Hans", target="en")
    assert (again.added, again.known, sizes()) == (0, 2, [("main", "en", "zh", 2)])
    assert targets("渡轮七点出发。", source_lang="zh", target_lang="en-GB") == ["The ferry leaves at seven."]
    assert targets("The ferry leaves at seven.", target_lang="zh-TW") == []


def test_the_newest_translation_comes_first_across_memories(store):
    store([("Save", "Sichern"), ("Save", "Speichern")])
    assert targets("Save") == ["Speichern", "Sichern"]
    store({"Save": "Ablegen"}, "other")
    assert targets("Save") == ["Ablegen", "Speichern", "Sichern"]
    assert store({"Save": "Sichern"}).added == 0
    assert targets("Save", memory="main") == ["Sichern", "Speichern"]


def test_scores_follow_word_form_order_and_length(store):
    stored = [
        "Close the red  valve first.",
        "close the red valve first",
        "Close the red valves first.",
        "First close the red valve.",
        "Close the red valve first, please, Sam.",
        "Close the blue valve first.",
        "Open a window.",
    ]
    store({source: f"Satz {number}" for number, source in enumerate(stored)})
    found = search("Close the red valve first.", limit=9)
    assert [match.source for match in found] == stored[:-1]
    assert [match.score for match in found] == [1, 0.99, 0.95, 0.92, 0.8214, 0.82]


sentences = st.lists(
    st.sampled_from(["a ", "b ", "pump ", "pumps ", "7 ", "水", "泵", ". "]), min_size=1, max_size=9
).map(lambda words: "".join(words).strip())


@settings(derandomize=True, max_examples=40, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.lists(st.lists(sentences, min_size=1, max_size=12), min_size=1, max_size=3), sentences)
def test_the_index_finds_what_scoring_everything_finds(store, monkeypatch, imports, query):
    monkeypatch.setattr(index, "BLOCK", 8)
    monkeypatch.setattr("aligner.text.languages.resolving.detect", lambda _: "und")
    for sources in imports:
        store([(source, "Satz") for source in sources])
    found = [match.score for match in search(query + " b", min_score=0.5)]
    delete_memory("main")
    scores = (
        1
        if source == query + " b"
        else min(0.99, round(similarity(wording(query + " b"), wording(source)), 4))
        for source in {source for sources in imports for source in sources}
    )
    assert found == pytest.approx(
        sorted((each for each in scores if each >= 0.5), reverse=True)[:3], abs=2e-4
    )


def test_an_import_is_unseen_until_it_ends_and_a_failed_one_leaves_nothing(store, monkeypatch):
    monkeypatch.setattr("aligner.memory.importing._PAIRS_AT_ONCE", 50)
    store({"Room 1 is free.": "Zimmer 1 ist frei."})

    def failing():
        yield from ((f"Room {n} is free.", f"Raum {n} ist frei.") for n in range(300))
        assert targets("Room 1 is free.") == ["Zimmer 1 ist frei."]
        raise InputError("cut off")

    for name in ("main", "new"):
        with pytest.raises(InputError, match="cut off"):
            store(failing(), name)
    assert sizes() == [("main", "en", "de", 1)]
    assert targets("Room 2 is free.") == ["Zimmer 1 ist frei."]


def test_imports_at_the_same_time_all_land(store):
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda n: store({f"Room {n}": f"{n}号房间"}, target="zh"), range(12)))
    assert [targets(f"room {n}") for n in range(12)] == [[f"{n}号房间"] for n in range(12)]


def test_languages_are_detected_and_unusable_pairs_counted():
    done = import_pairs("main", [*FERRY.items(), ("Hello", " "), ("Caf\udce9", "咖啡")])
    assert (done.source_lang, done.target_lang, done.added, done.skipped) == ("en", "zh", 2, 2)


@pytest.mark.parametrize(
    ("pairs", "options", "message"),
    [
        (FERRY, {"name": "../up"}, "name is 1 to 64"),
        (FERRY, {"source": "zh", "target": "en"}, "swapped"),
        (FERRY, {"target": "en-GB"}, "two different languages"),
        ({"1": "2"}, {"source": None}, "give the source language"),
        ({"Hello": ""}, {}, "no pair"),
    ],
)
def test_refusals(store, pairs, options, message):
    with pytest.raises(InputError, match=message):
        store(pairs, **options)
    assert sizes() == []


@pytest.mark.parametrize("extension", ["tmx", "xlsx", "jsonl"])
def test_an_export_imports_to_the_same_memory(store, tmp_path, extension):
    store([("Go", "走"), ("Go", "去"), ("Go", "走"), *FERRY.items()], target="zh-CN")
    path = tmp_path / f"memory.{extension}"
    assert export_memory("main", path) == import_corpus("copy", path).added == 4
    assert targets("Go", memory="copy", target_lang="zh") == ["走", "去"]
    assert extension != "tmx" or 'xml:lang="zh-CN"' in path.read_text()


def test_a_deleted_memory_leaves_no_text_and_spares_the_others(store, home):
    store({"Rumpelstiltskin": "Rumpelstilzchen"}, "secret"), store(FERRY, target="zh")
    delete_memory("secret")
    assert not any(b"Rumpel" in path.read_bytes() for path in home.iterdir())
    assert targets("The ferry leaves at six.") == ["渡轮七点出发。"]
    with pytest.raises(InputError, match=r"no memory named 'secret'\. Choose from: main"):
        search("Hello", memory="secret")


def test_a_later_format_is_refused_and_left_alone(store, home):
    store(FERRY, target="zh")
    with closing(sqlite3.connect(home / "memories.sqlite3")) as database:
        database.execute("PRAGMA user_version = 99")
    before = (home / "memories.sqlite3").read_bytes()
    for use in (list_memories, lambda: store({"Yes": "Ja"}), lambda: delete_memory("main")):
        with pytest.raises(AlignerError, match="later version"):
            use()
    assert (home / "memories.sqlite3").read_bytes() == before


def test_the_command_line(run, tmp_path):
    (tmp_path / "a.csv").write_text("English;Korean\nGood night;잘 자요\n;\n", encoding="utf-16")
    (tmp_path / "b.tsv").write_text("en\tde\nGood night\tGute Nacht\n")
    assert "1 added" in run("memory import main a.csv").stderr
    run("memory import main b.tsv")
    assert run("memory list").stdout == "main\ten\tko\t1\nmain\ten\tde\t1\n"
    assert "Gute Nacht\tGood night\t0.65\tmain" in run("memory search Nacht --min-score 0.5").stdout
    with pytest.raises(InputError, match="give the two languages"):
        run("memory export main")
    assert "Gute Nacht\tGood night" in run("memory export main --source-lang de").stdout
    with pytest.raises(InputError, match="name first"):
        run("memory import b.tsv")

    assert run("translate --target-lang ko", "Good night\n").stdout == "잘 자요\n"
    with pytest.raises(AlignerError, match="only the memory's"):
        run(
            "translate --target-lang ko --source-lang en --lines --segments s.tsv",
            "Good night\nGood, night\n",
        )
    assert "untranslated\t\t0.99\tGood night\t잘 자요" in (tmp_path / "s.tsv").read_text()
    with pytest.raises(InputError, match="No model translates"):
        run("translate --target-lang ko --no-memory", "Good night\n")
    entry = run("memory search nacht --concordance").stdout.split()[-1]
    run(f"memory delete main --entry {entry}")
    assert run("memory list").stdout == "main\ten\tko\t1\n"
    run("memory delete main")
    assert run("memory list").stdout == ""
