"""No GPU is needed: the driver and the libraries are mocks."""

from types import SimpleNamespace
from unittest.mock import Mock

import pytest

from aligner import ModelUnavailableError
from aligner.runtime import hardware


@pytest.fixture
def machine(monkeypatch):
    """One on which CUDA works, until a test breaks a part."""
    parts = SimpleNamespace(gpus=Mock(return_value=1), library=Mock(), trial=Mock())
    monkeypatch.setattr(hardware.ctranslate2, "get_cuda_device_count", parts.gpus)
    monkeypatch.setattr(hardware, "ctypes", SimpleNamespace(CDLL=parts.library))
    monkeypatch.setattr(hardware, "call_in_child", parts.trial)
    monkeypatch.delenv("ALIGNER_DEVICE", raising=False)
    hardware._cuda_obstacle.cache_clear()
    yield parts
    hardware._cuda_obstacle.cache_clear()


def test_cuda_is_taken_after_one_trial(machine):
    assert [hardware.device(), hardware.device()] == ["cuda", "cuda"]
    assert machine.trial.call_count == 1


def test_the_cpu_is_taken_without_asking_the_driver(machine, monkeypatch):
    monkeypatch.setenv("ALIGNER_DEVICE", "cpu")
    assert hardware.device() == hardware.torch_device() == "cpu"
    assert not machine.gpus.called


@pytest.mark.parametrize(
    ("part", "effect", "advice"),
    [
        ("gpus", [0], "no NVIDIA GPU"),
        ("library", OSError("not found"), "pip install nvidia-cublas-cu12"),
        ("trial", ChildProcessError("status -6"), "status -6"),
        ("trial", RuntimeError("no kernel image"), "no kernel image"),
    ],
)
def test_cuda_that_does_not_run_is_passed_over_or_explained(part, effect, advice, machine, monkeypatch):
    getattr(machine, part).side_effect = effect
    assert hardware.device() == "cpu"
    monkeypatch.setenv("ALIGNER_DEVICE", "cuda")
    with pytest.raises(ModelUnavailableError, match=advice):
        hardware.device()


def test_pips_cublas_is_loaded_by_its_path(machine, tmp_path, monkeypatch):
    record = tmp_path / "nvidia_cublas_cu12-12.9.dist-info" / "RECORD"
    library = tmp_path / "nvidia/cublas/lib/libcublas.so.12"
    for file in (record, library):
        file.parent.mkdir(parents=True)
        file.touch()
    record.write_text("nvidia/cublas/lib/libcublas.so.12,,\n")
    monkeypatch.syspath_prepend(tmp_path)
    assert hardware.device() == "cuda"
    machine.library.assert_called_once_with(str(library))


def test_torch_is_asked_about_its_own_device(machine, monkeypatch):
    monkeypatch.setattr("torch.cuda.is_available", Mock(side_effect=[True, False, False]))
    assert [hardware.torch_device(), hardware.torch_device()] == ["cuda", "cpu"]
    assert hardware.device() == "cuda"
    monkeypatch.setenv("ALIGNER_DEVICE", "cuda")
    with pytest.raises(ModelUnavailableError, match="CUDA build of torch"):
        hardware.torch_device()
