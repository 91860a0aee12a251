import json

import pytest
from typer.testing import CliRunner

from aligner.cli.main import app
from aligner.errors import AlignerError, InputError, ModelUnavailableError
from aligner.translation.models import finetuned
from aligner.translation.models.catalog import Model
from aligner.translation.models.registry import all_models, choose
from aligner.translation.translate import list_models, translate


@pytest.fixture
def install(tmp_path):
    def install(name, target="de"):
        folder = tmp_path / "new"
        folder.mkdir()
        return finetuned.install(Model(name, "t5-small", "t5", "MIT", ["en"], {target: ""}, folder), "", {})

    return install


def models(*arguments):
    return CliRunner().invoke(app, ["models", *arguments], catch_exceptions=False)


def default(target="de"):
    return choose(["Hello"], "en", target, None)[0].name


def test_the_default_follows_promotions_and_removals(install):
    install("first"), install("second")
    assert default() == "opus-mt-en-de"
    for command, name, expected in [
        ("promote", "first", "first"),
        ("promote", "t5-small", "t5-small"),
        ("promote", "second", "second"),
        ("promote", "first", "first"),
        ("remove", "first", "second"),
        ("remove", "second", "t5-small"),
    ]:
        models(command, name)
        assert default() == expected
    install("second")
    assert default() == "t5-small"


def test_a_promotion_does_not_follow_a_name_to_another_pair(install):
    install("mine")
    models("promote", "mine")
    install("mine", "fr")
    assert (default("de"), default("fr")) == ("opus-mt-en-de", "opus-mt-en-fr")


def test_listing(install):
    install("医学", "ko")
    assert models().stdout == models("list").stdout
    assert models().stdout.splitlines()[-1].split() == ["医学", "en>ko*", "fine-tuned", "from", "t5-small"]
    assert {model.name: model.default_for for model in list_models()}["t5-small"] == [("en", "ro")]


@pytest.mark.parametrize(
    ("name", "message"), [("t5-small", "only fine-tuned"), ("..", "no model named"), ("", "no model named")]
)
def test_only_fine_tuned_models_are_removed(install, name, message):
    folder = install("mine")
    with pytest.raises(InputError, match=message):
        models("remove", name)
    assert folder.is_dir()


def test_a_model_of_a_later_format_is_left_alone(install, caplog):
    manifest = install("later") / "model.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"format": 3}))
    install("mine")
    assert list(finetuned.installed()) == ["mine"]
    assert "from a later version" in caplog.text
    assert manifest.exists()


def test_damaged_promotions_do_not_silently_change_the_default(install, home):
    install("mine")
    (home / "models" / "defaults.json").write_text("{")
    with pytest.raises(AlignerError, match=r"defaults\.json in ALIGNER_HOME is damaged"):
        all_models()


def test_a_damaged_model_says_so(install):
    install("mine")
    with pytest.raises(ModelUnavailableError, match=r"mine is unavailable\. Its files are damaged"):
        translate("Hello", source_lang="en", target_lang="de", model="mine")


def test_pull_goes_on_past_a_failure_and_then_reports_it(hub):
    with pytest.raises(ModelUnavailableError, match=r"could not pull opus-mt-en-de$"):
        models("pull", "--no-encoder", "opus-mt-en-de", "opus-mt-en-zh")
    assert [model.name for model in list_models() if model.converted] == ["opus-mt-en-zh"]
