"""What training changes for the whole process, and puts back when it ends."""

import ctypes
import os
import platform
import random
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from logging import ERROR

import numpy as np
import torch
from transformers import logging

from aligner.runtime.hardware import cores, torch_device

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_MMAP_MAX = -1, -3, -4
_KEEPING_FREED_MEMORY = {_M_MMAP_MAX: 0, _M_TRIM_THRESHOLD: 2**31 - 1}
# glibc raises its thresholds as large blocks are freed, and mallopt ends that for good.
# These are the values at which it settles by itself in a process that has held a model.
_SETTLED = {_M_MMAP_MAX: 65536, _M_MMAP_THRESHOLD: 2**25, _M_TRIM_THRESHOLD: 2**26}


@contextmanager
def set_up_for_training() -> Iterator[None]:
    gpus = range(torch.cuda.device_count() if torch_device() == "cuda" else 0)
    with ExitStack() as restoring, torch.random.fork_rng(gpus):
        restoring.callback(random.setstate, random.getstate())
        restoring.callback(np.random.set_state, np.random.get_state())
        restoring.callback(_remove_variables_other_than, set(os.environ))
        restoring.callback(torch.set_num_threads, torch.get_num_threads())
        torch.set_num_threads(cores())
        restoring.callback(logging.set_verbosity, logging.get_verbosity())
        logging.set_verbosity(ERROR)
        if logging.is_progress_bar_enabled():
            restoring.callback(logging.enable_progress_bar)
            logging.disable_progress_bar()  # type: ignore[no-untyped-call]
        # glibc gives large blocks back to the kernel, and faulting them in again takes half of each step.
        if platform.libc_ver()[0] == "glibc":
            restoring.callback(_tune_allocator, _SETTLED)
            _tune_allocator(_KEEPING_FREED_MEMORY)
        yield


def _remove_variables_other_than(known: set[str]) -> None:
    """Accelerate and torch leave their own in the environment."""
    for name in set(os.environ) - known:
        del os.environ[name]


def _tune_allocator(parameters: dict[int, int]) -> None:
    libc = ctypes.CDLL(None)
    for parameter, value in parameters.items():
        libc.mallopt(parameter, value)
    libc.malloc_trim(0)
