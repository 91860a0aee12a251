"""From two documents to a translated file, on the page alone."""

from itertools import product

import pytest
from playwright.sync_api import expect

from aligner.pair import Pair
from tests.review.driving import LETTERS, click, download, go_to, press, retype, upload
from tests.review.looks import check_looks
from tests.translation.conftest import write_tokenizer, write_trained_model

WORDS = product(
    [("cat", "猫"), ("dog", "狗"), ("bird", "鸟")], [("sleeps", "睡觉"), ("runs", "跑"), ("flies", "飞")]
)
PETS = {f"The {a} {b}.": f"{c}在{d}。" for (a, c), (b, d) in WORDS}


@pytest.fixture
def tiny_parent(home, client, tmp_path, monkeypatch):
    """A tiny model in the server's home. It stands for a pretrained one, which the server would download."""
    from aligner.training.finetune import finetune
    from aligner.training.options import TrainingOptions

    folder = tmp_path / "marian"
    folder.mkdir()
    write_tokenizer(folder)
    write_trained_model(folder)
    for name, value in {"HOME": home, "CACHE": tmp_path / "cache", "THREADS": 1}.items():
        monkeypatch.setenv(f"ALIGNER_{name}", str(value))
    pairs = [Pair("The cat sleeps.", "猫在睡觉。"), Pair("We read books.", "我们读书。")]
    options = TrainingOptions(steps=1, learning_rate=1e-9, prompt=">>cmn_Hans<<")
    finetune(pairs, name="tiny", base=str(folder), source_lang="en", target_lang="zh", options=options)
    yield "tiny"
    for name in ("tiny", "pets-en-zh", "copy"):
        client.delete(f"/models/{name}")
    client.delete("/memories/pets")


@pytest.mark.filterwarnings("ignore:.*sacremoses")
def test_two_documents_become_a_memory_a_model_and_a_translated_file(open_tab, tiny_parent):
    page = open_tab()
    documents = [upload("pets.en.txt", "\n\n".join(PETS)), upload("pets.zh.txt", "\n\n".join(PETS.values()))]
    page.get_by_label("Source file").set_input_files(documents)
    click(page, "Align")
    page.get_by_text("狗在跑。").click()
    retype(page, "狗在跑！")
    press(page, "Home" + " Enter" * len(PETS))

    click(page, "Add to a memory")
    page.get_by_role("dialog").get_by_role("button", name="Add").click()
    expect(page.get_by_role("dialog")).to_contain_text("Added 9 pairs to pets")
    check_looks(page)
    click(page, "Fine-tune a model")
    page.get_by_label("Start from").select_option(tiny_parent)
    page.get_by_text("More settings").click()
    page.get_by_label("Passes over the pairs").fill("30")
    check_looks(page)
    click(page, "Start fine-tuning")
    expect(page.get_by_role("progressbar")).to_be_visible()

    expect(page.locator("#quality tbody th")).to_have_text(["BLEU", "chrF"])
    expect(page.get_by_role("img", name="The loss went from")).to_be_visible()
    source, reference, *_ = page.locator("#samples td").all_inner_texts()
    assert reference[:-1] == PETS[source][:-1]
    check_looks(page)
    click(page, "Make it the default")
    expect(page.get_by_text("This is the default")).to_be_visible()

    go_to(page, "Translate")
    page.get_by_label("File", exact=True).check()
    page.get_by_label("Target language").fill("Chinese")
    page.get_by_label("File to translate").set_input_files(
        upload("News v1.2.md", "- The dog runs.\n- Cats\n")
    )
    page.get_by_label("Glossary").set_input_files(upload("terms.csv", "en,zh\ncats,猫咪\n"))
    check_looks(page)
    click(page, "Translate")
    expect(page.locator(".next #how")).to_have_text(
        "From English (detected) to Chinese, with the model pets-en-zh."
    )
    expect(page.locator("#origins .tag")).to_have_text(["memory: 1", "model: 1"])
    check_looks(page)
    name, content = download(page, "Download the translation")
    assert name.startswith("News v1.2.") and name.endswith(".md")
    assert content.decode().splitlines() == ["- 狗在跑！", "- 猫咪"]

    go_to(page, "Models")
    page.get_by_role("searchbox").fill("pets chinese")
    expect(page.get_by_role("listitem")).to_have_count(1)
    exported = download(page, "Export")
    click(page, "Delete")
    expect(page.get_by_role("listitem")).to_have_count(0)
    page.get_by_role("searchbox").clear()
    check_looks(page)
    click(page, "Import a model")
    page.get_by_label("File", exact=True).set_input_files(upload(*exported))
    page.get_by_label("Name", exact=True).fill("copy")
    click(page, "Import")
    expect(page.get_by_role("heading", level=1)).to_have_text("copy")


def test_a_run_shows_its_curve_and_can_be_tried_again(open_tab, new_job, client):
    options = {"job": new_job(LETTERS), "name": "letters", "base": "t5-small", "min_confidence": 0.9}
    run = client.get(f"/jobs/{options['job']}").json() | {"id": "run", "kind": "finetune", "summary": None}
    run |= {
        "status": "running",
        "options": options,
        "progress": {"stage": "training", "done": 20, "total": 80},
    }
    run["curve"] = [{"step": 10, "loss": 3.0}, {"step": 20, "loss": 2.5}]
    page = open_tab()
    page.route("**/jobs/run", lambda route: route.fulfill(json=run))
    page.goto("/#/jobs/run")
    expect(page.locator("#running .state")).to_have_text("training: 20 of 80")
    expect(page.get_by_role("img", name="The loss went from 3.00 to 2.50")).to_be_visible()
    check_looks(page)
    run |= {"status": "failed", "error": {"code": "model_unavailable", "message": "No parent."}}
    click(page, "Change the settings and run again")
    expect(page.get_by_label("Start from")).to_have_value("t5-small")
    expect(page.locator("#pairs option:checked")).to_contain_text("Only sure links")
