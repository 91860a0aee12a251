"""Where models run."""

import os

import ctranslate2

from aligner.settings import current_settings


def device() -> str:
    chosen = current_settings().device
    if chosen != "auto":
        return chosen
    return "cuda" if ctranslate2.get_cuda_device_count() else "cpu"


def cores() -> int:
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return current_settings().threads or usable or 1
