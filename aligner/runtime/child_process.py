"""Calling a function in a process of its own, for code that may abort or must not be imported here."""

import logging
import os
import pickle
import subprocess
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from logging.handlers import QueueHandler
from threading import Thread
from typing import BinaryIO


def call_in_child(function: Callable[[], object]) -> None:
    """`function` is pickled. What it logs is logged here, and what it raises is raised here."""
    command = [sys.executable, "-P", "-m", __name__]
    # In a session of its own, the child gets no Ctrl-C to print a traceback for. It ends with its input.
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True
    ) as child:
        assert child.stdin and child.stdout
        with suppress(BrokenPipeError, EOFError):
            pickle.dump(function, child.stdin)
            child.stdin.flush()
            while isinstance(message := pickle.load(child.stdout), logging.LogRecord):
                logger = logging.getLogger(message.name)
                if logger.isEnabledFor(message.levelno):
                    logger.handle(message)
            if message is None:
                return
            raise message
        raise ChildProcessError(f"its process ended with status {child.wait()}")


class _ToParent(QueueHandler):
    def __init__(self, pipe: BinaryIO) -> None:
        logging.Handler.__init__(self)
        self._pipe = pipe

    def enqueue(self, record: logging.LogRecord | Exception | None) -> None:
        self._pipe.write(pickle.dumps(record))
        self._pipe.flush()


def _answer_parent() -> None:
    parent = _ToParent(os.fdopen(os.dup(1), "wb"))
    os.dup2(2, 1)  # what libraries print must not land among the messages
    logger = logging.getLogger("aligner")
    logger.addHandler(parent)
    logger.setLevel(logging.INFO)
    logger.propagate = False
    function = pickle.load(sys.stdin.buffer)
    Thread(target=_end_with_input, daemon=True).start()
    try:
        function()
    except Exception as error:
        parent.enqueue(_portable(error))
    else:
        parent.enqueue(None)


def _end_with_input() -> None:
    """A child that outlived a killed parent would write into the next one's output."""
    os.read(0, 1)
    os._exit(0)


def _portable(error: Exception) -> Exception:
    """A class from a library cannot be sent, as the parent would import that library to receive it."""
    trace = "".join(traceback.format_tb(error.__traceback__))
    if type(error).__module__.partition(".")[0] not in ("aligner", "builtins"):
        error = RuntimeError(f"{type(error).__name__}: {error}")
    error.add_note(f"In a child process:\n{trace}")
    return error


if __name__ == "__main__":
    _answer_parent()
