"""Fitted networks in a file, with what identifies their encoder."""

import hashlib
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files
from io import BytesIO
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from aligner.arrays import Floats
from aligner.embedding.encoder import Encoder
from aligner.errors import InputError
from aligner.scoring.fitted.network import Network

# Features are part of the format: new ones need a new number, and go after the old.
FORMAT = 2


@dataclass(frozen=True, eq=False)
class Fitted:
    networks: dict[str, Network]
    encoder_name: str
    encoder_mean: Floats
    depth: int | None = None  # the layer whose tokens it reads; None for the last

    def suits(self, encoder: Encoder) -> bool:
        return encoder.has_mean(self.encoder_mean)

    @cached_property
    def digest(self) -> str:
        parts = (part.tobytes() for name in sorted(self.networks) for part in self.networks[name])
        return hashlib.sha256(b"".join(parts)).hexdigest()[:8]

    def to_bytes(self) -> bytes:
        arrays = {
            f"{name}.{part}": array
            for name, network in self.networks.items()
            for part, array in network._asdict().items()
        }
        buffer = BytesIO()
        np.savez(
            buffer,
            format=FORMAT,
            encoder_name=self.encoder_name,
            encoder_mean=self.encoder_mean,
            depth=self.depth or 0,
            **arrays,
        )
        return buffer.getvalue()


def read_fitted(path: Path) -> Fitted:
    try:
        return _parse(path.read_bytes())
    except (OSError, ValueError, KeyError, TypeError, EOFError, BadZipFile) as error:
        cause = error if isinstance(error, OSError | InputError) else "it is not a file from `aligner fit`"
        raise InputError(f"cannot read the fitted weights {path}: {cause}") from error


@cache
def shipped(name: str) -> Fitted | None:
    file = files("aligner.models") / f"{name}.npz"
    return _parse(file.read_bytes()) if file.is_file() else None


def _parse(content: bytes) -> Fitted:
    with np.load(BytesIO(content), allow_pickle=False) as stored:
        if stored["format"] > FORMAT:
            raise InputError(
                f"it has format {stored['format']}, which needs a newer version of bitext-aligner"
            )
        names = {key.partition(".")[0] for key in stored if "." in key}
        networks = {name: Network(*(stored[f"{name}.{part}"] for part in Network._fields)) for name in names}
        return Fitted(
            networks, str(stored["encoder_name"]), stored["encoder_mean"], int(stored["depth"]) or None
        )
