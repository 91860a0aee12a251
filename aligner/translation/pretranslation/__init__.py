"""Filling the empty targets of a bilingual file, for a translator to go on from."""

from aligner.translation.pretranslation.files import EXTENSIONS, declared_languages, pretranslate

__all__ = ["EXTENSIONS", "declared_languages", "pretranslate"]
