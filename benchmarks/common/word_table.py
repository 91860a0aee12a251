"""A timing of `fast` must not gain from the words that earlier runs have stored."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from aligner.runtime.settings import current_settings


@contextmanager
def empty_word_table() -> Iterator[None]:
    """Subprocesses get a cache with the converted models, and no words."""
    with TemporaryDirectory() as cache:
        for kind in current_settings().cache.iterdir():
            if not kind.name.startswith("words-"):
                Path(cache, kind.name).symlink_to(kind)
        with patch.dict(os.environ, ALIGNER_CACHE=cache):
            yield
