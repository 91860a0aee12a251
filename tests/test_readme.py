"""The README's examples, as typed, with the real models."""

import doctest
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
README = (ROOT / "README.md").read_text("utf-8")


@pytest.fixture
def server(serving, tmp_path, monkeypatch):
    monkeypatch.setenv("ALIGNER_HOME", str(tmp_path / "home"))
    with serving() as (_, client):
        yield str(client.base_url)


def test_each_command_prints_what_is_shown(server, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    sessions = "".join(re.findall(r"```console\n(.*?)```", README, re.DOTALL))
    steps = re.findall(r"^\$ (.+)\n((?:[^$].*\n)*)", sessions, re.MULTILINE)
    assert steps
    for line, shown in steps:
        done = subprocess.run(
            line.replace("http://127.0.0.1:8000", server),
            shell=True,
            cwd=tmp_path,
            env=os.environ | {"PATH": path, "no_proxy": "127.0.0.1"},
            capture_output=True,
            encoding="utf-8",
        )
        assert done.returncode == 0, done.stderr
        assert shown.strip() in done.stdout + done.stderr


def test_the_python_example_gives_what_is_shown():
    result = doctest.testfile(str(ROOT / "README.md"), module_relative=False, encoding="utf-8")
    assert result.attempted and not result.failed


def test_two_documents_become_a_model(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ALIGNER_HOME", str(tmp_path / "home"))
    [example] = re.findall(r"```python\n(import aligner\n.*?)```", README, re.DOTALL)
    names = {}
    exec(example, names)
    assert names["tuned"].card.exists() and (tmp_path / "lighthouse.tmx").exists()
    assert "lighthouse" in [model.name for model in names["aligner"].list_models()]


def test_the_make_targets_exist():
    targets = re.findall(r"^make (\w+)", README, re.MULTILINE)
    assert targets == ["serve", "test"]
    subprocess.run(["make", "--dry-run", "--old-file=install", *targets], cwd=ROOT, check=True)


def test_links_in_the_manual_lead_somewhere():
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]:
        for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
            target = page.parent / name if name else page
            assert target.exists(), (page.name, name)
            if anchor:
                headings = re.findall(r"^#+ (.+)", target.read_text("utf-8"), re.MULTILINE)
                slugs = [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]
                assert anchor in slugs, (page.name, name, anchor)
