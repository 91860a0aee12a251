"""Where models run."""

import os

import ctranslate2
import numpy as np

from aligner.settings import current_settings

# CTranslate2 uses AVX-512 only when this variable asks, because early processors slow down for it.
# From Ice Lake and Zen 4 on they do not, and the encoder gains a seventh.
if "AVX512_ICL" in np.show_config("dicts").get("SIMD Extensions", {}).get("found", ()):
    os.environ.setdefault("CT2_FORCE_CPU_ISA", "AVX512")


def device() -> str:
    chosen = current_settings().device
    if chosen != "auto":
        return chosen
    return "cuda" if ctranslate2.get_cuda_device_count() else "cpu"


def cores() -> int:
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return current_settings().threads or usable or 1
