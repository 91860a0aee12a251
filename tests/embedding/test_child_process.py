import logging
import subprocess
import sys

import pytest

from aligner import InputError
from aligner.runtime.child_process import call_in_child


def test_notices_and_errors_come_back_as_they_were(caplog):
    script = (
        "import logging; from aligner import InputError\n"
        "print('noise'); logging.getLogger('aligner.child').info('Preparing %d', 6)\n"
        "raise InputError('no layer 六')"
    )
    with caplog.at_level(logging.INFO, "aligner"), pytest.raises(InputError) as raised:
        call_in_child("builtins:exec", script)
    assert (str(raised.value), caplog.messages) == ("no layer 六", ["Preparing 6"])


def test_a_child_that_dies_is_an_error():
    with pytest.raises(ChildProcessError, match="status -9"):
        call_in_child("signal:raise_signal", 9)


def test_a_child_ends_with_its_parent():
    child = "import os, time; os.kill(os.getppid(), 9); time.sleep(600)"
    parent = (
        f"from aligner.runtime.child_process import call_in_child; call_in_child('builtins:exec', {child!r})"
    )
    # Standard error is shared, so it closes only when both have ended.
    assert subprocess.run([sys.executable, "-c", parent], stderr=subprocess.PIPE).returncode == -9
