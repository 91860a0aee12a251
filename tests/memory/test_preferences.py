"""Which of a source's translations is served, and what is refused."""

import stat

import pytest

from aligner import InputError, translate
from aligner.memory import export_memory, import_corpus, search

SOURCE = "Close the valve."


def served(target_lang="fr", **options):
    return translate(SOURCE, source_lang="en", target_lang=target_lang, **options).translation


@pytest.fixture
def import_dated(tmp_path):
    def import_dated(*units, name="main"):
        body = "".join(
            f'<tu changedate="{year}0101T000000Z"><tuv xml:lang="en"><seg>{SOURCE}</seg></tuv>'
            f'<tuv xml:lang="fr"><seg>{text}</seg></tuv></tu>'
            for text, year in units
        )
        (tmp_path / "a.tmx").write_text(f'<tmx version="1.4"><header/><body>{body}</body></tmx>')
        import_corpus(name, tmp_path / "a.tmx")

    return import_dated


@pytest.mark.parametrize("names", [("main",) * 3, ("one", "two", "three")])
def test_the_region_that_is_asked_for_wins(store, names):
    for name, code in zip(names, ("fr_FR", "fr", "fr-ca"), strict=True):
        store({SOURCE: f"Fermez ({code})."}, name, target=code)
    found = {code: served(code) for code in ("fr-FR", "FR-CA", "fr-BE", "fr")}
    assert list(found.values()) == ["Fermez (fr_FR).", "Fermez (fr-ca).", "Fermez (fr).", "Fermez (fr-ca)."]


def test_a_pair_keeps_each_region_that_it_came_under(store, tmp_path):
    store({SOURCE: "Fermez la vanne."}, target="fr-FR")
    store([("Fermez la vanne.", SOURCE)], source="fr-BE", target="en")
    store({SOURCE: "Fermez la valve."}, target="fr-CA")
    assert [served(code) for code in ("fr-FR", "fr-BE", "fr-CA")] == [
        *["Fermez la vanne."] * 2,
        "Fermez la valve.",
    ]
    export_memory("main", tmp_path / "all.tmx")
    assert '"fr-CA"><seg>Fermez la valve.' in (tmp_path / "all.tmx").read_text()


@pytest.mark.parametrize("extension", ["tmx", "tsv"])
def test_the_later_date_wins_in_any_order_and_after_an_export(import_dated, tmp_path, extension):
    import_dated(("Fermez la vanne.", 2026), ("Fermez la soupape.", 2010))
    import_dated(("Fermez le robinet.", 2015), ("Fermez la vanne.", 2001))
    import_dated(("Fermez le clapet.", 2020), name="other")
    assert served() == "Fermez la vanne."
    export_memory("main", tmp_path / f"out.{extension}")
    import_corpus("copy", tmp_path / f"out.{extension}")
    assert served(memory="copy") == "Fermez la vanne."


def test_without_a_date_the_last_import_wins(import_dated, store):
    store({SOURCE: "Fermez le robinet."}, target="fr")
    import_dated(("Fermez la vanne.", 2010))
    assert served() == "Fermez la vanne."
    store({SOURCE: "Fermez le clapet."}, target="fr")
    assert served() == "Fermez le clapet."


@pytest.mark.parametrize("chinese", ["這家咖啡館出售很多種麵包。", "这家咖啡馆出售很多种面包。"])
@pytest.mark.parametrize(
    ("source", "target"), [("en", "zh"), ("en-GB", "zh-Hant"), ("en", "yue"), ("en", None), (None, "zh_TW")]
)
def test_swapped_sides_are_refused_in_any_script_or_region(store, chinese, source, target):
    with pytest.raises(InputError, match="swapped"):
        store({chinese: "The cafe sells many kinds of bread."}, source=source, target=target)


def test_the_file_is_private(store, home):
    def pairs():
        yield from ((f"Room {n} is free.", f"Raum {n} ist frei.") for n in range(300))
        assert {stat.S_IMODE(path.stat().st_mode) for path in home.glob("memories.*")} == {0o600}

    assert store(pairs()).added == 300 and search("Room 1 is free.")


def test_each_unit_of_a_file_keeps_its_region(store, tmp_path):
    for code in ("fr-FR", "fr-CA"):
        store({SOURCE: f"Fermez ({code})."}, target=code)
    export_memory("main", tmp_path / "all.tmx")
    import_corpus("copy", tmp_path / "all.tmx")
    assert served("fr-FR", memory="copy") == "Fermez (fr-FR)."
