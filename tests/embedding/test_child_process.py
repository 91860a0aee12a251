import logging
import signal
import subprocess
import sys
from functools import partial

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
        call_in_child(partial(exec, script))
    assert (str(raised.value), caplog.messages) == ("no layer 六", ["Preparing 6"])


def test_a_child_that_dies_is_an_error():
    with pytest.raises(ChildProcessError, match="status -9"):
        call_in_child(partial(signal.raise_signal, 9))


def test_a_child_ends_with_its_parent():
    child = "import os, time; os.kill(os.getppid(), 9); time.sleep(600)"
    parent = (
        "from functools import partial; from aligner.runtime.child_process import call_in_child\n"
        f"call_in_child(partial(exec, {child!r}))"
    )
    # Standard error is shared, so it closes only when both have ended.
    assert subprocess.run([sys.executable, "-c", parent], stderr=subprocess.PIPE).returncode == -9
