import threading
import weakref
from unittest.mock import Mock

import pytest

from aligner.runtime import loaded_models
from aligner.runtime.loaded_models import loaded


class Model:
    pass


def let_idle_time_pass(key):
    holder = loaded_models._holders[key]
    holder.cancel()
    holder.join()


def test_a_model_is_loaded_once_and_leaves_when_idle():
    model = weakref.ref(loaded("idle", Model))
    assert loaded("idle", Model) is model()
    let_idle_time_pass("idle")
    for thread in threading.enumerate():  # the first call's holder was cancelled by the second
        if isinstance(thread, threading.Timer) and thread.finished.is_set():
            thread.join()
    del thread
    assert model() is None


def test_a_model_that_is_referred_to_stays_warm():
    model = loaded("warm", Model)
    let_idle_time_pass("warm")
    assert loaded("warm", Model) is model


def test_a_failure_is_not_remembered():
    with pytest.raises(OSError, match="offline"):
        loaded("failing", Mock(side_effect=OSError("offline")))
    assert isinstance(loaded("failing", Model), Model)
