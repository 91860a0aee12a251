"""Repair of what extraction leaves in a text. What might carry a meaning stays."""

import re

from aligner.text.glyphs import LOOK_ALIKES, PRIVATE_SYMBOLS, SUPERSCRIPT_DIGITS
from aligner.text.languages.scripts import chinese_or_japanese
from aligner.text.measures import HAN, HAN_OR_KANA, SOUTHEAST_ASIAN
from aligner.text.sentences.splitting import join_sentences

_ICON = "[\ue000-\uf01f\uf100-\uf8ff]"  # private use, but for the Symbol font's share of it
_WINGDINGS_BULLETS = "\uf06c\uf06e\uf075\uf076\uf0a8\uf0d8\uf0fc"
_BULLETS = re.compile(
    r"^(?:\s*(?:"
    r"[•▪▫◦●■◆◇►▶▸➢➤❖‣⁃∙\uf0a7\uf0b7]+"
    rf"|(?:[·○□]|{_ICON}+)(?=\s)"
    r"|[-*](?=\s+[^\d\s])"  # before a figure, it may be a minus
    rf"|[{_WINGDINGS_BULLETS}](?!\s*=|[-a-z])"
    rf"|[\uf020-\uf0ff](?=\s*[A-Z{HAN}]\D|\s+[a-z]{{3}})(?<![\uf041-\uf07a](?=\S))"  # but Δ, μ and ≥ are text
    r"))+(?=\s*\S)"
)
# An icon stands alone. Inside a word, a private-use character may be a rare Chinese one or a ligature.
_ICONS = re.compile(rf"(?<!\S)(?:{_ICON}+|[\uf0a7\uf0a8\uf0d8\uf0fc])(?!\S)")
_INVISIBLE = re.compile(
    r"\x1b\[[0-9;]*m"  # a terminal's colours
    rf"|[\x00-\x08\x0e-\x1b\x7f\xad\u2060\ufeff]|\u200b(?<![{SOUTHEAST_ASIAN}].)"  # there it parts words
)
_STAND_INS = re.compile("[\u2e80-\u2fd5\uf020-\uf0ff\ufb00-\ufb06]")
# The space stays in "pre- and post-war".
_HYPHEN_AT_LINE_END = re.compile(r"(?<=\w)([-\xad])[ \t]*\r?\n[ \t]*(?=\w)(?!(?:and|und|oder) )")
# A no-break space is meant inside a number, and at French punctuation.
_SPACES = re.compile(r"\s{2,}|[^\S \xa0\u202f]|\xa0(?<![\d«].)(?![;:!?»])")

_WIDE_MARKS = "，。；：？！、（）《》「」『』【】"
_NUMERALS = "〇零一二三四五六七八九十百千万两"
_SPACE_IN_CHINESE = re.compile(
    rf"(?P<meant>^第[{_NUMERALS}\d]+(?:[章节節条條款编編篇课課步]|部分) "
    rf"|(?<![{HAN}])(?:不是?|不要|不行|[没沒]有?|[别別]) (?=[{HAN}]{{2}})"  # 不 是他 is "no, it is him"
    rf"|[{_NUMERALS}] (?=[{_NUMERALS}]))"
    rf"|(?<=[{HAN_OR_KANA}“]) (?=[{HAN_OR_KANA}])|(?<=[{HAN_OR_KANA}]) (?=”)"
    rf"|(?<=[{_WIDE_MARKS}]) | (?=[{_WIDE_MARKS}])"
)

_ABBREVIATIONS = (
    "refs|figs|eqs|ref|fig|vol|art|sec|chap|ver|rev|approx|max|min|no|nr|pp|ch|eq|cf|vs|ca|op|ft|in"
)
_NOT_ABBREVIATED = "".join(rf"(?<!\b(?i:{word})\.)" for word in _ABBREVIATIONS.split("|"))
_AFTER_STOP = rf"(?:(?<=[^\W\d]{{2}}[.!?]){_NOT_ABBREVIATED}|(?<=[\d)%]\.)|(?<=[.!?][\"”’)])|(?<=[。！？”]))"
_AFTER_COMMA = r"(?:(?<=[^\W\d]{2}[,;])|(?<=[，；]))"
_BRACKETED = r"\[(?:[1-9]\d{0,2}(?:[-–,] ?\d{1,3})*|(?:note |nb |[注註] ?)\d{1,3}|citation needed)\]"
_RAISED = rf"[{SUPERSCRIPT_DIGITS}]{{1,3}}(?:(?:, ?|⁻)[{SUPERSCRIPT_DIGITS}]{{1,3}})*"
# No Chinese figure counts these words, so a figure between a full stop and one of them marks a note.
_OPENERS = (
    "[他她它我你您但而该該]|这[^个]|這[^個]|那[^个個]"
    "|因此|因为|所以|然而|此外|另外|如果|虽然|同时|随后|其中|根据|由于|旁边|目前"
)
# The sentence speaks of what is in the brackets: f(xs,[1]), or [1, 2]是列表.
_SPOKEN_OF = r"[\[(),.;，。、]| ?[中是和与與或的]| (?:is|are) "
_NOTE_MARKERS = re.compile(
    rf"(?=[\[\d{SUPERSCRIPT_DIGITS}])(?:"
    rf"{_AFTER_STOP}(?:{_BRACKETED})+(?!{_SPOKEN_OF})"
    rf"|{_AFTER_COMMA}(?:\[[1-9]\d{{0,2}}\])+(?!{_SPOKEN_OF})"
    rf"|(?:{_AFTER_STOP}|{_AFTER_COMMA}){_RAISED}(?![A-Za-z⁄/{SUPERSCRIPT_DIGITS}])"
    rf"|(?<=[a-z]{{2}}\.){_NOT_ABBREVIATED}[1-9]\d?(?= [A-Z][a-z]* )"
    rf"|(?<=[{HAN}]。)[1-9]\d?(?={_OPENERS}))"
)


def repair(paragraph: str) -> str:
    """The paragraph as one clean line."""
    text = join_sentences(_HYPHEN_AT_LINE_END.sub(r"\1", paragraph).splitlines())
    text = _ICONS.sub("", _BULLETS.sub("", _INVISIBLE.sub("", text)))
    if _STAND_INS.search(text):
        text = _with_real_characters(text)
    text = _SPACES.sub(" ", text).strip()
    if not text.isascii():
        text = _SPACE_IN_CHINESE.sub(lambda space: space["meant"] or "", text)
    return _NOTE_MARKERS.sub("", text)


def repair_segment(text: str) -> str:
    """For one side of a corpus's pair. Its line breaks stay, and mojibake is mended where that is certain."""
    if not text.isascii():
        from ftfy import TextFixerConfig, fix_encoding

        # Each of these guesses at bytes that are lost.
        certain = TextFixerConfig(
            restore_byte_a0=False, replace_lossy_sequences=False, decode_inconsistent_utf8=False
        )
        text = fix_encoding(text, certain)
    return "\n".join(map(repair, text.split("\n")))


def _with_real_characters(text: str) -> str:
    real = text.translate(LOOK_ALIKES).translate(PRIVATE_SYMBOLS)
    # One radical stands for both the Simplified and the Traditional form of this character.
    is_simplified = "⼾" in text and chinese_or_japanese(real.replace("戶", "")) == "zh"
    return real.replace("戶", "户") if is_simplified else real
