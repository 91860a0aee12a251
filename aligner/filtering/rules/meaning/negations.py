"""Each language's words of negation, and what a sentence says in their place once it is affirmed."""

import re
from functools import cache
from typing import NamedTuple


class Amendment(NamedTuple):
    """A small change to a text."""

    start: int
    end: int
    replacement: str

    def applied(self, text: str) -> str:
        before, after = text[: self.start] + self.replacement, text[self.end :]
        return (before + (after.removeprefix(" ") if before.endswith(" ") else after)).strip()


class _Row(NamedTuple):
    outright: dict[str, str]  # patterns, and their replacements
    implied: str  # words that a translator may use in place of a negation
    is_spaced: bool = True
    suffix: str = ""  # a negation that is written on to a word


_TABLE = {
    "en": _Row(
        {
            "can['’]t|cannot": "can", "won['’]t": "will", "ain['’]t": "is", "without": "with",
            r"not(?! only\b| until\b| hesitate)(?<!\bor not)|never|no longer|no(?![.,!-]| matter)": "",
            "nothing": "something", "nobody": "somebody", "none": "some", "neither": "both",
        },
        r"no|not|nor|non\w+|un(?!der|i[otqv]|cle)\w{3,}|\w{3,}less(?:ly|ness)?|less|free|few|little|yet"
        r"|dis(?:a[bglp]|l|ho|re|sa|con|tru)\w+|im(?:poss|prop|pra|mut|pat|per)\w+|il(?:leg|li)\w+|irr\w+"
        r"|in(?:a[bcdp]|c(?:ap|omp|on|or|red)|de[fp]|e[fvxl]|suf|val|vis|fi|nu)\w+|den(?:y|ie[sd])|nowhere"
        r"|(?:fail|lack|refus|avoid|prohibit|forbid|absen|wrong|stop)\w*|miss(?:ing|ed)|instead|rather"
        r"|hardly|barely|rarely|seldom|until|unless|except",
        suffix="n['’]t",
    ),
    "zh": _Row(
        {
            "(?<!有)[没沒]有": "有", "[无無]法": "能", "[并並绝絕而]非": "是", "[无無]需": "需要",
            "(?<![对對了差要忍是])(?!(?<=[可能会會好行需])不[可能会會好行需])"  # 能不能 only asks.
            "不(?![过過仅僅但断斷久管论論错錯然禁时時幸得不]|同(?!意)|少(?![于於]))"
            "|(?<![淹沉埋吞出有])[没沒](?!收)|未(?![来來婚成])|勿|[无無](?![论論线線数數辜])": "",
        },
        "[不没沒未无無勿别別莫否难難缺禁拒免]|非(?![常洲])|失[败敗]|反[对對]|才|只有",
        is_spaced=False,
    ),
    "ja": _Row(
        {
            "ませんでした": "ました", "(?<!なり|しれ)ません": "ます", "ではない": "である",
            "ていない": "ている", "できない": "できる", "しない": "する", "がない": "がある",
        },
        "な[いかくけしさ]|ません|ず|ぬ|まい|[不無未非否禁]",
        is_spaced=False,
    ),
    "de": _Row(
        {
            "nicht(?! nur)|nie|niemals": "", "kein": "ein", "keine": "eine", "kein(?:e[mnrs])": "einen",
            "nichts": "etwas", "ohne": "mit", "niemand": "jemand",
        },
        r"(?:nicht|nie|nirgend|fehl|verbot|wenig)\w*|nein|weder|kaum|statt|erst|un(?!ter|ser)\w{3,}"
        r"|\w{3,20}(?:los|frei)\w{0,2}|(?:ver|ge)?weiger\w+",
    ),
    "fr": _Row(
        {"pas(?! seulement)|(?<!que )jamais": "", "sans(?! doute)": "avec", "aucune?": "un", "rien": "tout"},
        r"ni|non|nul\w*|personne|impossible|peu|(?:refus|manqu|ignor)\w+|ne|n(?=['’])"
        r"|in(?:cap|con|cor|ac|ad|ex|ut|val|suf|dis|terd)\w+",
    ),
    "es": _Row(
        {"no(?! s[oó]lo|,)|nunca|jamás": "", "sin(?! embargo)": "con", "nadie": "alguien"},
        r"n[oi]|nada|tampoco|imposible|poc[oa]s?|(?:ning|falt|carec|nieg|des(?:con|ac))\w+|neg[aó]\w*"
        r"|in(?:cap|cor|ac|ad|ex|út|vál|suf|nec)\w+",
    ),
    "it": _Row({"non(?! solo)": "", "senza": "con"}, r"non?|né|mai|niente|nulla|(?:nessun|impossib|manc)\w*"),
    "pt": _Row({"não(?! só|,)|nunca": "", "sem": "com"}, r"não|nem|nada|ninguém|(?:nenhum|imposs|falt)\w*"),
    "nl": _Row({"niet(?! alleen)|nooit": "", "geen": "een", "zonder": "met"}, r"nie\w+|nee|noch|on\w{4,}"),
    "pl": _Row({"nie(?! tylko|,)": "", "bez": "z"}, r"(?:nie|nigd|nic|nikt|żad|bez|brak)\w*|ani"),
    "ru": _Row(
        {"не(?! только| менее| раз )": "", "нет(?![,.!])": "есть", "без": "с"},
        r"(?:н[еи]|бе[зс]|отсутств|отказ|запре)\w*",
    ),
    "hi": _Row({"नहीं": ""}, r"(?<!\S)(?:न|ना|मत)(?!\S)|बिना|गैर|(?<!\S)अ[सनवय]", is_spaced=False),
    "th": _Row({"ไม่(?!ว่า|เพียง)": ""}, "ไม่|มิ|ไร้|อย่า(?!ง)|ห้าม|ปราศจาก", is_spaced=False),
}  # fmt: skip


class Negations:
    """Of one language."""

    def __init__(self, row: _Row) -> None:
        edge = r"\b" * row.is_spaced
        words = "|".join(f"({pattern})" for pattern in row.outright)
        outright = f"{edge}(?:{words}){edge}" + (f"|({row.suffix}){edge}" if row.suffix else "")
        self._outright = re.compile(outright, re.IGNORECASE)
        self._any = re.compile(f"{outright}|{edge}(?:{row.implied}){edge}", re.IGNORECASE)
        self._replacements = [*row.outright.values(), ""]

    def affirmations(self, text: str) -> list[Amendment]:
        """For each outright negation, the change that takes it out."""
        return [
            Amendment(*found.span(), self._replacements[(found.lastindex or 0) - 1])
            for found in self._outright.finditer(text)
        ]

    def count(self, text: str) -> int:
        """The negations, implied ones too."""
        return len(self._any.findall(text))


@cache
def negations_of(language: str) -> Negations | None:
    return Negations(_TABLE[language]) if language in _TABLE else None
