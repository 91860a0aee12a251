"""The concordance, and deleting one entry."""

import random

import pytest

from aligner.errors import NotFoundError
from aligner.memory import delete_entry, index, list_memories, search

VALVES = {
    "Close the relief valve before you remove the cover.": "拆盖之前，请先关闭泄压阀。",
    "Clean both Relief Valves.": "清洗两个泄压阀。",
    "The valve gives relief.": "阀门可以泄压。",
    "Quetzalcoatl opens it.": "羽蛇神打开它。",
}


def holding(phrase, **options):
    return [match.source for match in search(phrase, concordance=True, **options)]


def test_a_phrase_is_found_on_either_side_shortest_first(store):
    store(VALVES, target="zh")
    expected = list(VALVES)[1::-1]
    assert holding("relief valve") == holding("泄压阀", source_lang="en") == expected
    assert holding("relief valve", source_lang="zh", limit=1) == [VALVES[expected[0]]]
    assert holding("valve relief") == holding("elief") == holding("?") == []


def test_a_phrase_is_found_in_a_segment_too_long_to_index(store):
    store({"word " * 1200 + "relief valve": "Ventil"})
    assert len(holding("relief valve")) == 1


def test_a_deleted_entry_leaves_no_trace(store, home):
    store(VALVES, target="zh")
    [match] = search("Quetzalcoatl", concordance=True)
    delete_entry("main", match.id)
    stored = b"".join(file.read_bytes() for file in home.glob("memories*"))
    assert not any(piece.encode() in stored for piece in ("Quetz", "quet", "蛇"))
    assert [each.segments for each in list_memories()] == [3]
    for id in (match.id, "nonsense", "f" * 99, ""):
        with pytest.raises(NotFoundError):
            delete_entry("main", id)


def test_an_id_belongs_to_its_memory_and_the_last_entry_takes_the_memory_along(store):
    store({"Stop.": "Halt."}, "one"), store({"Stop.": "Stopp."}, "other")
    [match] = search("Halt.", source_lang="de")
    with pytest.raises(NotFoundError):
        delete_entry("other", match.id)
    delete_entry("one", match.id)
    assert [each.name for each in list_memories()] == ["other"]


def test_searches_after_deleting_equal_those_of_a_memory_without_the_entries(store, monkeypatch):
    monkeypatch.setattr(index, "BLOCK", 8)
    rng, words = random.Random(0), ["red", "valve", "pump", "the", "opens"]
    pairs = list({" ".join(rng.choices(words, k=rng.randint(2, 5))): f"Satz {n}" for n in range(40)}.items())
    store(pairs[:30], "edited")
    for source, _ in pairs[:30:3]:
        delete_entry("edited", search(source)[0].id)
    store(pairs[30:], "edited")
    store([pair for pair in pairs if pair not in pairs[:30:3]], "fresh")
    for options in ({"concordance": True}, {"min_score": 0.3}):
        edited, fresh = (
            {(each.source, each.score) for each in search("the pump", memory=name, limit=50, **options)}
            for name in ("edited", "fresh")
        )
        assert edited == fresh != set()
