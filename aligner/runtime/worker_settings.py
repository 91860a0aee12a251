"""The settings that a cluster's worker takes from the machine that gives it work."""

import hashlib
import os
from contextlib import suppress
from dataclasses import dataclass
from typing import Self

from aligner.errors import AlignerError, InputError
from aligner.runtime.hardware import batching_cores
from aligner.runtime.settings import current_settings
from aligner.runtime.writing import write_once
from aligner.version import VERSION

_OF_THE_NODE = {"home", "cache"}  # every other setting is sent, so that a new one cannot be forgotten
_INSTRUCTION_SET = "CT2_FORCE_CPU_ISA"


@dataclass(frozen=True)
class WorkerSettings:
    version: str
    variables: dict[str, str]
    fitted: bytes | None  # the content of ALIGNER_FITTED, since its path means nothing on another machine

    @classmethod
    def like_ours(cls, threads: int) -> Self:
        ours = current_settings()
        device = "cuda" if ours.device == "cuda" else "cpu"  # a worker uses a GPU only if it has reserved one
        values = ours.model_dump(exclude=_OF_THE_NODE) | {
            "device": device,
            "threads": threads,
            "batching_threads": batching_cores(),
            "fitted": None,
        }
        # An empty variable counts as unset, so it also hides a value of the node's own.
        variables = {
            f"ALIGNER_{name.upper()}": "" if value is None else str(value) for name, value in values.items()
        }
        variables["RAYON_NUM_THREADS"] = str(threads)
        if instructions := os.environ.get(_INSTRUCTION_SET):
            variables[_INSTRUCTION_SET] = instructions
        try:
            return cls(VERSION, variables, ours.fitted.read_bytes() if ours.fitted else None)
        except OSError as error:
            raise InputError(f"cannot read ALIGNER_FITTED, {ours.fitted}: {error.strerror}") from None

    def apply(self) -> None:
        if self.version != VERSION:
            raise AlignerError(
                f"a node of the cluster has version {VERSION}, and this machine {self.version}"
            )
        os.environ.update(self.variables)
        if self.fitted is not None:
            copy = current_settings().cache / "fitted" / f"{hashlib.sha256(self.fitted).hexdigest()}.npz"
            copy.parent.mkdir(parents=True, exist_ok=True)
            with suppress(FileExistsError):
                write_once(copy, self.fitted)
            os.environ["ALIGNER_FITTED"] = str(copy)
