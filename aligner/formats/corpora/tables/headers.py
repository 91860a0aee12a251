"""Which of a table's column names, or a JSON object's keys, stand for the source and the target."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from aligner.errors import InputError
from aligner.formats.record import ReadOptions
from aligner.text.languages.codes import canonical, is_major_language

_ROLES = {
    "source": "source src original orig input sentence1 text1 原文 源文 源文本 源语言 源語言 term 术语 術語",
    "target": "target tgt trg translation translated output reference ref sentence2 text2 "
    "译文 譯文 目标文本 目标语言 目標語言",
}
_ROLE_OF_WORD = {word: role for role, words in _ROLES.items() for word in words.split()}
_FILLER = {"text", "sentence", "sent", "segment", "string", "term"}
# What people write above a column, and the Unicode CLDR does not list.
_OTHER_NAMES = {"汉语": "zh", "简体": "zh", "cn": "zh", "漢語": "zh-Hant", "繁體": "zh-Hant", "jp": "ja"}
_CODE = re.compile(r"[a-z]{2,3}([-_][a-z]{4})?([-_]([a-z]{2}|\d{3}))?", re.IGNORECASE)
_ALSO_WORDS = set(
    re.findall(r"\w+", "am an as be he hi it is my no or so to ben cat fin hat her lit run sin sun")
)
_LONGEST_NAME = 50


@dataclass(frozen=True, slots=True)
class Sides:
    source: int
    target: int
    source_lang: str | None = None
    target_lang: str | None = None


def field_name(name: str) -> str:
    return "_".join(name.lower().split())


def find_sides(names: Sequence[str], options: ReadOptions) -> Sides | None:
    """The two text columns, or None when these names are no header."""
    parsed = [_parse(name) if len(name) <= _LONGEST_NAME else (None, None) for name in names]
    roles, langs = [role for role, _ in parsed], [lang for _, lang in parsed]
    plain = [field_name(name) for name in names]
    if "id" in plain and not any(roles) and sum(map(bool, langs)) == 1:
        langs[plain.index("id")] = "id"  # beside one other language, this is Indonesian

    def by_role(role: str) -> int | None:
        return plain.index(role) if role in plain else roles.index(role) if role in roles else None

    by_language = pick_language(langs, options.source_lang), pick_language(langs, options.target_lang)
    for source, target in (by_language, (by_role("source"), by_role("target"))):
        if source is not None and target is not None and source != target:
            return Sides(source, target, langs[source], langs[target])
    if len(plain) == 2 and _are_words(plain, options):
        return None
    # Beside `en` and `zh`, a column `source` says where the pair is from.
    known = by_language if sum(map(bool, langs)) > 1 else (by_role("source"), by_role("target"))
    return _complete(known, langs, options)


def _are_words(names: list[str], options: ReadOptions) -> bool:
    """Whether two cells that look like codes may be a pair, as `it` and `es` are in English and German."""
    if not all(name.isascii() and name.isalpha() and len(name) < 4 for name in names):
        return False
    if options.source_lang and options.target_lang:  # had they matched, we would not be here
        return not any(name in _ROLE_OF_WORD for name in names)
    return not _ALSO_WORDS.isdisjoint(names) and {"en", "eng"}.isdisjoint(names)


def _complete(known: Sequence[int | None], langs: list[str | None], options: ReadOptions) -> Sides | None:
    """Take the sides that are still open from the columns named for a language, in their order."""
    if known[0] == known[1]:
        known = (known[0], None)
    free = [index for index, lang in enumerate(langs) if lang and index not in known]
    if len(free) < known.count(None):
        return None
    source, target = [free.pop(0) if index is None else index for index in known]
    found = (langs[source], langs[target])
    if spelling(found[0] or "") == spelling(found[1] or ""):
        return None  # `English` beside `英语` is a pair
    wanted = zip((options.source_lang, options.target_lang), found, strict=True)
    if free or any(given and lang and canonical(given) != canonical(lang) for given, lang in wanted):
        listed = ", ".join(filter(None, langs))
        raise InputError(
            f"the columns are in {listed}; choose two of them with --source-lang and --target-lang"
        )
    return Sides(source, target, *found)


def pick_language(codes: Sequence[str | None], wanted: str | None) -> int | None:
    """The place of the code that is spelled like `wanted`, else of the first for the same language."""
    if wanted:
        for key in (spelling, language_key):
            for index, code in enumerate(codes):
                if code and key(code) == key(wanted):
                    return index
    return None


def spelling(code: str) -> str:
    return code.strip().lower().replace("_", "-")


@lru_cache(maxsize=1024)
def language_key(code: str) -> str:
    """Like `canonical`, but a code that a file made up is its own key."""
    try:
        return canonical(code)
    except InputError:
        return spelling(code)


@lru_cache(maxsize=1024)
def _parse(name: str) -> tuple[str | None, str | None]:
    """The role and the language in a name such as `src`, `zh_CN`, `German` or `Target text (fr)`."""
    words = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=Text|Sentence)| (?=\d$)", "_", name))
    if re.search(r"[.!?。！？]\s*$", name):
        return None, None
    if role := _ROLE_OF_WORD.get("".join(words).lower()):
        return role, None
    words = [word for word in words if word.lower() not in _FILLER]
    roles = [_ROLE_OF_WORD[word.lower()] for word in words if word.lower() in _ROLE_OF_WORD]
    rest = [word for word in words if word.lower() not in _ROLE_OF_WORD]
    lang = _language(rest, name) if rest else None
    if len(roles) > 1 or (rest and lang is None):
        return None, None
    return (roles[0] if roles else None), lang


def _language(words: list[str], name: str) -> str | None:
    code = "-".join(words)
    lowered = [word.lower() for word in words]
    if lowered == ["id"] or len(words) > 3:
        return None
    if "chinese" in lowered and {"traditional", "simplified"} & set(lowered):
        return "zh-Hant" if "traditional" in lowered else "zh"
    is_one_name = len(words) == 1 or re.fullmatch(rf"\s*{words[0]}\s*\(.*\)\s*", name)
    if is_one_name and (named := _named(lowered[0])):
        return named
    return (
        code if _CODE.fullmatch(code) and code in name.replace("_", "-") and is_major_language(code) else None
    )


def _named(word: str) -> str | None:
    """The language that has this name, in any language."""
    from language_data.names import name_to_code

    code = _OTHER_NAMES.get(word) or (None if _CODE.fullmatch(word) else name_to_code("language", word))
    return canonical(code) if code and is_major_language(code) else None
