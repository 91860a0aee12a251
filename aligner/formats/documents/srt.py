"""The cues of a SubRip subtitle file, without times or styling."""

import re

from pysubs2 import SSAFile

from aligner.errors import InputError


def paragraphs(text: str) -> list[str]:
    cues = SSAFile.from_string(re.sub(r"\r+\n?", "\n", text), format_="srt")
    if text.strip() and not cues:
        raise InputError("no subtitle times were found")
    return [cue.plaintext for cue in cues]
