"""Aligning the two languages of one document."""

from pathlib import Path
from typing import Unpack

from aligner.alignment.align import align
from aligner.alignment.bilingual.sides import both_sides
from aligner.alignment.document import Text
from aligner.alignment.options import AlignChanges, AlignOptions
from aligner.alignment.results import Alignment
from aligner.filtering.criteria import Criteria
from aligner.runtime.progress import Progress, silent
from aligner.validation import changed


def align_bilingual(
    text: Text,
    criteria: Criteria | None = None,
    *,
    encoder: str | None = None,
    fitted: str | Path | None = None,
    progress: Progress = silent,
    **changes: Unpack[AlignChanges],
) -> Alignment:
    """Align a text that holds its own translation: in turns, in a table's columns, or in each cue.

    Where the languages are not given, the one that comes first is the source.
    """
    options = changed(AlignOptions, criteria, changes)
    source, target, langs = both_sides(text, (options.source_lang, options.target_lang))
    return align(
        source,
        target,
        options,
        source_lang=langs[0],
        target_lang=langs[1],
        encoder=encoder,
        fitted=fitted,
        progress=progress,
    )
