"""No command writes over what it reads, or under the name of another format."""

import pytest

from aligner import InputError

FILES = {
    "c.tsv": "en\tzh\nIt snowed all night.\t雪下了一整夜。\n",
    "d.tsv": "en\tzh\nGood night.\t晚安。\n",
    "en.txt": "It snowed all night.\n",
    "zh.txt": "雪下了一整夜。\n",
    "s.json": '{"version": 1}',
    "a.links": "[0]:[0]\n",
}


@pytest.fixture(autouse=True)
def untouched(tmp_path):
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    (tmp_path / "link.tsv").symlink_to("c.tsv")
    yield
    assert {path.name: path.read_text() for path in tmp_path.iterdir() if not path.is_symlink()} == FILES


@pytest.mark.parametrize(
    "line",
    [
        "lexicon c.tsv -o c.tsv",
        "lexicon link.tsv -o ./c.tsv",
        "align en.txt zh.txt --settings s.json -o s.json",
        "align en.txt zh.txt --anchors a.links -o a.links",
        "mine en.txt zh.txt --settings s.json -o s.json",
        "filter c.tsv --test-set d.tsv --rejected d.tsv",
        "cut c.tsv --settings s.json --report s.json",
        "calibrate c.tsv --settings s.json -o s.json",
        "translate en.txt --target-lang zh --glossary d.tsv --segments d.tsv",
        "backtranslate zh.txt --source-lang en -o zh.txt",
        "select c.tsv --sample en.txt --best 1 -o en.txt",
        "fit . -o en.txt",
    ],
)
def test_an_output_that_is_an_input_is_refused(run, line):
    with pytest.raises(InputError, match="also an input"):
        run(line)


@pytest.mark.parametrize(
    "line",
    [
        "translate en.txt --target-lang zh -o out.xlsx",
        "filter c.tsv --rules-only --report out.pdf",
        "filter c.tsv --rules-only -o out.tmx --output-format csv",
        "calibrate c.tsv -o out.tsv",
        "fit . -o out.json",
    ],
)
def test_a_name_that_promises_another_format_is_refused(run, line):
    with pytest.raises(InputError, match="as its name says"):
        run(line)


def test_two_outputs_cannot_share_a_file(run):
    with pytest.raises(InputError, match="two outputs"):
        run("translate en.txt --target-lang zh -o out.txt --segments out.txt")
