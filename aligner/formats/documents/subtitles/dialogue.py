"""What is said in subtitles, as sentences with their times."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, groupby, pairwise
from unicodedata import normalize

import numpy as np

from aligner.formats.documents.blocks import Block
from aligner.formats.documents.subtitles.utterances import NEW_SPEAKER, SpokenLine, utterances
from aligner.text.languages.scripts import is_all_latin
from aligner.text.measures import HAN_OR_KANA, ends_sentence
from aligner.text.repair import repair
from aligner.text.sentences.splitting import join_sentences, sentence_spans

_ASIDE = r"[(（][^()（）]*[)）]"
_BRACKETED = r"\[[^\[\]]*\]|【[^【】]*】"
# Brackets inside a sentence are part of it: list[1], "the [MASK] token", "processing (NLP) is".
_IN_SENTENCE = (
    rf"(?<=\w)(?:{_BRACKETED})"
    rf"|(?:(?<=\w )|(?<=[a-z]\n))(?:{_BRACKETED}|{_ASIDE})(?= ?[a-z{HAN_OR_KANA}]|[.,!?。，])"
)
_SENTENCE_START = r"(?:^|(?<=^[-–—])|(?<=^[-–—] )|(?<=[.!?。！？])|(?<=[.!?] ))"
_SUNG = r"[♪♫♬]+(?:(?!\n[-–—])[^♪♫♬])*[♪♫♬]*|^# [^#]*#?"
_UNSPOKEN = re.compile(
    rf"(?!{_IN_SENTENCE})(?:{_BRACKETED}|{_SENTENCE_START}{_ASIDE}:?)|{_SUNG}|^\*[^*\n]+\*$", re.MULTILINE
)
_CAPITALISED = r"[A-ZÀ-ÞА-Я][\w.'#-]*(?: [A-ZÀ-ÞА-Я\d#][\w.'#-]*){0,2}"
_HAN_NAME = rf"[{HAN_OR_KANA}·]{{1,5}}(?<![说說是如问問意])"  # but not "he said:" or "for example:"
_NAME = re.compile(rf"({_CAPITALISED}|{_HAN_NAME})(?: ?{_ASIDE})?(?::(?!\S)|：)\s*(?![\sa-z])")
_NO_NAME = re.compile(
    r"(?i)[a-z]|(?:warning|caution|danger|attention|important|note|notice|remember|tip|hint|example"
    r"|question|answer|step|rule|plan|option|error|p\.?s\.?)(?: \w{1,2})?"
    "|注意?|警告|危[险險]|提示|重要|[记記]住|[问問][题題]|答案|例子?|示例|第.[步点點]?"
)
# Chinese subtitles have a space for a comma.
_PAUSE = re.compile(
    rf"(?<=[{HAN_OR_KANA}]{{2}})\s+(?=[{HAN_OR_KANA}])|(?<=[{HAN_OR_KANA}])\s+(?=[{HAN_OR_KANA}]{{2}})"
)
_FLASH = 50  # milliseconds: so short a cue only holds a line while it scrolls up
_DOTS = ("...", "…")
_INNER_TURN = re.compile(r"(?<=[.!?。！？])\s+(?=[-–—])")


def sentences_of(cues: Sequence[Block], lang: str, translation: Sequence[Block] = ()) -> Iterator[Block]:
    """Without sound descriptions, songs and speakers' names.

    A `translation` with the very same times shows where a sentence ends without its full stop.
    """
    stops = {cue.times for cue in translation if ends_sentence(cue.text) and not cue.text.endswith(_DOTS)}
    lines = _spoken_lines(cues)
    for index, (last, line) in enumerate(pairwise(lines), 1):
        runs_on = line.text[0].islower() and is_all_latin(last.text + line.text)
        if last.text[-1].isalnum() and not runs_on and last.times != line.times and last.times in stops:
            lines[index] = replace(line, opens_turn=True)
    times = _shared_times(lines)
    for run in utterances(lines):
        texts = [lines[index].text for index in run]
        for index in range(1, len(texts)):
            if texts[index - 1].endswith(_DOTS) and texts[index].startswith(_DOTS):  # they only say "goes on"
                texts[index - 1], texts[index] = texts[index - 1].rstrip(".… "), texts[index].lstrip(".… ")
        yield from _timed_sentences(texts, times[run.start : run.stop], lang)


def _spoken_lines(cues: Sequence[Block]) -> list[SpokenLine]:
    lines = []
    for times, texts in _fresh_text(cues):
        for text in texts:
            dash = NEW_SPEAKER.match(text)
            phrases = _PAUSE.split(text[dash.end() if dash else 0 :])
            lines.append(SpokenLine(" ".join(map(repair, phrases)), times, bool(dash)))
    # A name in capitals is a speaker's. Any other word before a colon must come back to count as one.
    names = [_NAME.match(line.text) for line in lines]
    counts = Counter(name[1] for name in names if name and not _NO_NAME.fullmatch(name[1]))
    spoken: list[SpokenLine] = []
    is_new_turn = False
    for line, name in zip(lines, names, strict=True):
        text = line.text
        if name and counts[name[1]] >= (1 if name[1].isupper() else 2):
            text, is_new_turn = text[name.end() :], True
        is_new_turn |= line.opens_turn
        if any(map(str.isalnum, text)):
            spoken.append(SpokenLine(text, line.times, is_new_turn))
            is_new_turn = False
    return spoken


def _fresh_text(cues: Sequence[Block]) -> Iterator[tuple[tuple[int, int], list[str]]]:
    """Each cue's lines, but for one that is drawn in two layers or that scrolls up from the cue before."""
    shown: list[str] = []
    for earlier, cue in pairwise([None, *cues]):
        assert cue and cue.times
        texts = _INNER_TURN.sub("\n", _UNSPOKEN.sub("", cue.text)).split("\n")
        fresh = texts = [stripped for text in texts if (stripped := text.strip())]
        if earlier and earlier.times and cue.times[0] <= earlier.times[1]:
            if texts == shown and cue.times == earlier.times:
                fresh = []
            elif texts[:1] == shown[-1:] and (len(texts) > 1 or cue.times[1] - cue.times[0] < _FLASH):
                fresh = texts[1:]
        shown = texts
        yield cue.times, fresh


def _shared_times(lines: list[SpokenLine]) -> list[tuple[float, float]]:
    """A cue's time is shared among its lines by their length."""
    times: list[tuple[float, float]] = []
    for (start, end), cue in groupby(lines, lambda line: line.times):
        ends = list(accumulate((_letters(line.text) for line in cue), initial=0))
        times += pairwise(start + (end - start) * each / ends[-1] for each in ends)
    return times


def _timed_sentences(texts: list[str], times: list[tuple[float, float]], lang: str) -> Iterator[Block]:
    whole = join_sentences(texts)
    leading_dots = (0, len(whole) - len(whole.lstrip(".…")))
    sentences = [whole[start:end] for start, end in sentence_spans(whole, lang, [leading_dots])]
    # A line's first letter is said at its start, and its last at its end.
    places = [
        place
        for start, end in pairwise(accumulate(map(_letters, texts), initial=0))
        for place in (start + 0.1, end)
    ]
    cuts = pairwise(accumulate(map(_letters, sentences), initial=0))
    for sentence, (start, end) in zip(sentences, cuts, strict=True):
        first, last = np.interp([start + 0.1, end], places, np.ravel(times))
        yield Block((sentence,), "cue", times=(round(first), round(last)))


def _letters(text: str) -> int:
    return len("".join(normalize("NFC", text).split()))
