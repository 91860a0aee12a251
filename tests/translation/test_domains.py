"""`model: "auto"`."""

import json
from itertools import product

import pytest
from aligner.app.server import create_app
from fastapi.testclient import TestClient

from aligner import InputError, ModelUnavailableError, TrainingOptions, finetune, translate
from aligner.jobs.options import checked_options
from aligner.memory import import_pairs
from aligner.translation.models import finetuned
from aligner.translation.models.catalog import Model
from aligner.translation.models.domains import PROFILE, write_profile
from aligner.translation.models.registry import check_new_name, promote
from aligner.translation.routes import choose_route


def sentences(template, *words):
    return [template.format(*each) for each in product(*(listed.split() for listed in words))]


TEXTS = {
    "cooking": sentences(
        "{} the {} in a {} until it is soft.", "Boil Fry Steam", "onion carrot leek", "pan pot"
    ),
    "law": sentences(
        "The {} shall {} the {} in writing.", "tenant landlord", "renew terminate amend", "lease contract"
    ),
}
RECIPE, CLAUSE = "Fry the onion and the leek in a pan.", "The landlord may terminate the contract in writing."
WEATHER = "Storms will reach the northern coast on Friday."


@pytest.fixture
def install(tmp_path):
    def install(name, text=None, source="en", target="de"):
        folder = tmp_path / "new"
        folder.mkdir()
        if text:
            write_profile(folder, text, source)
        return finetuned.install(Model(name, "t5-small", "t5", "MIT", [source], {target: ""}, folder), "", {})

    return install


def chosen(*texts, source="en", target="de"):
    return choose_route(texts, source, target, "auto").name


def test_a_text_goes_to_its_domain_and_else_to_the_default(install):
    assert chosen(RECIPE) == "opus-mt-en-de"
    install("cooking", TEXTS["cooking"])
    assert (chosen(RECIPE), chosen(CLAUSE)) == ("cooking", "opus-mt-en-de")
    install("law", TEXTS["law"]), install("french", TEXTS["cooking"], target="fr"), install("no-profile")
    promote("no-profile")
    expected = {
        RECIPE: "cooking",
        CLAUSE: "law",
        CLAUSE.upper(): "law",
        WEATHER: "no-profile",
        "?": "no-profile",
    }
    assert {text: chosen(text) for text in expected} == expected
    assert chosen(RECIPE, source=None) == "cooking"
    assert choose_route([RECIPE], "en", "de", None).name == "no-profile"


def test_a_few_words_may_fit_worse_than_a_long_text_must(install):
    names = [first + second for first, second in product("bcdfghjklmnp", ["ax", "ex", "ix", "ox", "ux"])]
    install("menus", [f"Open {name}" for name in names[:30]] + [f"Close {name}" for name in names[:20]])
    assert chosen(f"Open {names[0]} {names[-1]}") == "menus"
    assert chosen(*(f"Open {names[n]} {names[-1 - n]}" for n in range(20))) == "opus-mt-en-de"


def test_of_two_models_of_a_domain_the_promoted_one_is_chosen(install):
    install("old", TEXTS["law"]), install("new", TEXTS["law"])
    assert chosen(CLAUSE) == "new"
    promote("old")
    assert chosen(CLAUSE) == "old"


def test_chinese_goes_to_its_domain_also_on_the_way_through_english(install):
    install("cooking", sentences("把{}放进锅里{}。", "洋葱 胡萝卜 土豆", "煮熟 炒软"), "zh", "en")
    assert chosen("把洋葱和土豆放进锅里。", source="zh") == "cooking+opus-mt-en-de"
    assert chosen("暴风雨周五抵达北部海岸。", source="zh") == "opus-mt-zh-en+opus-mt-en-de"
    assert chosen("把洋葱放进锅里。", source="zh", target="zh-Hant") == "opencc"


def test_the_name_is_reserved_but_a_stored_model_keeps_it(install):
    with pytest.raises(InputError, match="auto stands for a choice"):
        check_new_name("auto", overwrite=True)
    assert checked_options("translate", json.dumps({"model": "auto"}))[0] == {"model": "auto"}
    install("cooking", TEXTS["cooking"]), install("auto")
    assert chosen(RECIPE) == "auto"


def test_a_profile_spells_out_no_text_and_its_damage_is_named(install):
    profile = install("law", TEXTS["law"]) / PROFILE
    assert b"landlord" not in profile.read_bytes()
    profile.write_bytes(profile.read_bytes()[:500])
    with pytest.raises(ModelUnavailableError, match=r"profile\.npy is damaged"):
        chosen(CLAUSE)


@pytest.mark.usefixtures("hub", "one_thread")
def test_a_fine_tuned_model_is_found_by_every_interface(pets, run):
    finetune(pets, name="pets", base="opus-mt-en-zh", options=TrainingOptions(steps=1))
    request = {"source_lang": "en", "target_lang": "zh", "model": "auto"}
    http = TestClient(create_app())
    assert http.post("/translate", json=request | {"text": "The cat sleeps."}).json()["model"] == "pets"
    assert http.post("/translate", json=request | {"text": "Hello"}).json()["model"] == "opus-mt-en-zh"
    done = run("translate --source-lang en --target-lang zh --model auto", "The cat sleeps.")
    assert "Translated with pets" in done.stderr

    import_pairs("main", [("The dog runs.", "小狗跑。")], source_lang="en", target_lang="zh")
    result = translate("The dog runs. The cat sleeps.", **request)
    assert (result.model, [each.origin for each in result.segments]) == ("pets", ["memory", "model"])


def test_a_memory_serves_a_pair_that_has_no_model():
    import_pairs("main", [("Good night.", "Hyvää yötä.")], source_lang="en", target_lang="fi")
    assert (
        translate("Good night.", source_lang="en", target_lang="fi", model="auto").translation
        == "Hyvää yötä."
    )
