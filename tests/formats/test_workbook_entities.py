from zipfile import ZipFile

import pytest

from aligner.errors import InputError
from aligner.formats import read_corpus, write_corpus
from aligner.pair import Pair


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_workbook_that_declares_entities_is_refused(tmp_path, encoding):
    with write_corpus(tmp_path / "plain.xlsx") as writer:
        writer.write(Pair("MARK", "b"))
    with ZipFile(tmp_path / "plain.xlsx") as plain, ZipFile(tmp_path / "a.xlsx", "w") as changed:
        for name in plain.namelist():
            part = plain.read(name)
            if b"MARK" in part:
                part = ('<!DOCTYPE x [<!ENTITY e "a">]>' + part.decode().replace("MARK", "&e;")).encode(
                    encoding
                )
            changed.writestr(name, part)
    with pytest.raises(InputError, match="declares XML entities"), read_corpus(tmp_path / "a.xlsx"):
        pass
