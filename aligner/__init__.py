"""Turns bilingual text into clean sentence pairs, and those pairs into a fine-tuned translation model."""

import lazy_loader

from aligner.version import VERSION as __version__  # noqa: F401

# __init__.pyi lists the names. Each is imported on first use, so that the command line starts at once.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
