"""Where models run."""

import ctypes
import logging
import os
from contextlib import AbstractContextManager, suppress
from functools import cache
from importlib import metadata

import ctranslate2
import numpy as np

from aligner.errors import ModelUnavailableError
from aligner.runtime.child_process import call_in_child
from aligner.runtime.environment import default_variable
from aligner.runtime.settings import current_settings

log = logging.getLogger(__name__)

_CUBLAS, _CUBLAS_PACKAGE = "libcublas.so.12", "nvidia-cublas-cu12"


def fastest_instructions() -> AbstractContextManager[None]:
    """For a model's first batch, which is when CTranslate2 chooses the instructions for the whole process.

    It uses AVX-512 only when asked, because early processors slow down for it.
    From Ice Lake and Zen 4 on they do not, and the encoder gains a seventh.
    """
    is_recent = "AVX512_ICL" in np.show_config("dicts").get("SIMD Extensions", {}).get("found", ())
    return default_variable("CT2_FORCE_CPU_ISA", "AVX512" if is_recent else None)


def device() -> str:
    """For CTranslate2, which runs the converted models."""
    return "cpu" if current_settings().device == "cpu" else _cuda_unless(_cuda_obstacle())


def torch_device() -> str:
    """torch has CUDA libraries of its own, or none, so its device may differ from CTranslate2's."""
    import torch

    if current_settings().device == "cpu":
        return "cpu"
    obstacle = "torch finds no GPU. Install a CUDA build of torch that suits the NVIDIA driver"
    return _cuda_unless(None if torch.cuda.is_available() else obstacle)


def cores() -> int:
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return current_settings().threads or usable or 1


def batching_cores() -> int:
    """Among how many cores small work is divided. The batches decide int8 rounding, and so the scores."""
    return current_settings().batching_threads or cores()


def _cuda_unless(obstacle: str | None) -> str:
    if obstacle and current_settings().device == "cuda":
        raise ModelUnavailableError(f"ALIGNER_DEVICE is cuda, but {obstacle}, or set ALIGNER_DEVICE to cpu.")
    return "cpu" if obstacle else "cuda"


@cache
def _cuda_obstacle() -> str | None:
    """Why CTranslate2 cannot use a GPU, and the remedy."""
    if not ctranslate2.get_cuda_device_count():
        return "no NVIDIA GPU is found. Install a driver for CUDA 12 or later"
    try:
        _load_cublas()
    except OSError:
        obstacle = f"cuBLAS 12 is missing. Install it with `pip install {_CUBLAS_PACKAGE}`"
    else:
        try:
            call_in_child(_try_cuda)  # a failure inside CUDA can abort its process
            return None
        except (OSError, RuntimeError, ValueError) as error:
            obstacle = f"a trial on the GPU failed ({error}). Check its driver and its free memory"
    if current_settings().device == "auto":
        log.warning("The GPU is not used: %s.", obstacle)
    return obstacle


def _load_cublas() -> ctypes.CDLL:
    """CTranslate2 asks the system for cuBLAS by name, which finds pip's copy only if that is loaded."""
    with suppress(metadata.PackageNotFoundError):
        for file in metadata.files(_CUBLAS_PACKAGE) or ():
            if file.name == _CUBLAS:
                return ctypes.CDLL(str(file.locate()))
    return ctypes.CDLL(_CUBLAS)


def _try_cuda() -> None:
    """Starts cuBLAS, and runs one of CTranslate2's own kernels."""
    if status := _load_cublas().cublasCreate_v2(ctypes.byref(ctypes.c_void_p())):
        raise RuntimeError(f"cuBLAS gave status {status}")
    ones = np.ones(8, np.float32)
    on_gpu = ctranslate2.StorageView.from_array(ones).to_device(ctranslate2.Device.cuda)
    on_gpu.to(ctranslate2.DataType.float16).to_device(ctranslate2.Device.cpu)
