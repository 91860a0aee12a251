"""Whether a word is translated by its opposite: increase as 减少, or buyer as 卖方."""

import re
from typing import NamedTuple

from aligner.filtering.evidence import Marks, Span
from aligner.filtering.rules.meaning.negations import negations_of


class _Pole(NamedTuple):
    """One of two opposite meanings."""

    english: str
    chinese: str
    english_hints: str  # the beginnings of other words that may render it
    chinese_hints: str  # characters that such words have


_UP = "higher|more|up|ris|rose|grow|grew|add|gain|rais|boost|improv|enhanc|surg|climb|extra|greater"
_DOWN = "lower|less|few|down|f[ae]ll|drop|cut|declin|shr[iau]nk|los[est]|slow|weak|sav|small"
_OPPOSITES = (
    (
        _Pole("increas(?:e[sd]?|ing)", "增加|增大|提高|上升", _UP, "增加升高涨漲长長多大提扩擴强強"),
        _Pole(
            "(?:decreas|reduc)(?:e[sd]?|ing)", "[减減][少小]|降低|下降", _DOWN, "减減降低少跌小缩縮削弱省缓緩"
        ),
    ),
    (
        _Pole("buyers?|purchasers?", "[买買][方家]", "buy|bought|purchas|customer|client", "买買购購客"),
        _Pole("sellers?|vendors?", "[卖賣][方家]", "sell|sold|sale|suppl|merch|shop|store", "卖賣售商供店"),
    ),
    (
        _Pole("landlords?|lessors?", "出租[人方]|房[东東]", "owner", "东東主出"),
        _Pole("tenants?|lessees?", "承租[人方]|租[户戶客]", "rent", "承户戶客"),
    ),
    (
        _Pole("employers?", "[雇僱]主", "compan|boss", "主司位企板闆"),
        _Pole("employees?", "[雇僱][员員]|[员員]工", "staff|work|personnel", "员員工职職"),
    ),
    (
        _Pole("plaintiffs?", "原告", "claimant", "原"),
        _Pole("defendants?", "被告", "accused|respondent", "被"),
    ),
    (
        _Pole("maximum", "最[大高多]", "max|most|\\w+est\\b|limit|up to", "大高多长長上限超"),
        _Pole("minimum", "最[小低少]", "min|\\w+est\\b|least", "小低少短下起"),
    ),
    (
        _Pole("enabl(?:e[sd]?|ing)", "[启啟]用", "activ|on\\b|allow", "启啟开開使允能可激让讓"),
        _Pole("disabl(?:e[sd]?|ing)", "[禁停]用", "deactiv|off\\b|ban|stop", "禁停关關闭閉残殘障"),
    ),
    (
        _Pole("import(?:s|ed|ing)?", "[导導匯]入|[进進]口", "import|load", "入进進"),
        _Pole("export(?:s|ed|ing)?", "[导導匯]出", "export|deriv", "出"),
    ),
    (
        _Pole("upload(?:s|ed|ing)?", "上[传傳]", "upload|post|sen[dt]", "上传傳"),
        _Pole("download(?:s|ed|ing)?", "下[载載]", "download|install", "下"),
    ),
    (
        _Pole("encrypt(?:s|ed|ing|ion)?", "加密", "encrypt|crypto", "加"),
        _Pole("decrypt(?:s|ed|ing|ion)?", "解密", "decrypt|decod", "解"),
    ),
    (
        _Pole("(?<!-)clockwise", "[顺順][时時][针針]", "right", "顺順右"),
        _Pole("(?:counter|anti)-?clockwise", "逆[时時][针針]", "left", "逆反左"),
    ),
    (
        _Pole("(?:turn|to the|on the) left", "[向往]左|左[侧側边邊转轉]", "left", "左"),
        _Pole("(?:turn|to the|on the) right", "[向往]右|右[侧側边邊转轉]", "right", "右"),
    ),
    (
        _Pole("before (?:meals|eating)", "[饭飯餐]前", "before", "前"),
        _Pole("after (?:meals|eating)", "[饭飯餐][后後]", "after", "后後"),
    ),
    (
        _Pole("(?:turn|switch)(?:ed)? on", "打[开開]|[开開][启啟]", "on\\b|open|start", "开開启啟通亮"),
        _Pole("(?:turn|switch)(?:ed)? off", "[关關][闭閉掉]", "off\\b|clos|shut", "关關断斷熄停"),
    ),
    (
        _Pole("succeeded|successful(?:ly)?", "成功", "succe", "成功顺順"),
        _Pole("failed|failure|unsuccessful", "失[败敗]", "fail|los[est]|defeat", "失败敗错錯障衰"),
    ),
)  # fmt: skip
_CLASHES = [clash for one, other in _OPPOSITES for clash in ((one, other), (other, one))]
_ANY_CHINESE = re.compile("|".join(pole.chinese for pole, _ in _CLASHES))


def opposite_words(source: str, target: str, languages: tuple[str, str]) -> Marks | None:
    """Between English and Chinese. Neither side may hold anything that means what the other's word does."""
    if languages == ("en", "zh") and (found := _clash(source, target)):
        return [found[0]], [found[1]]
    if languages == ("zh", "en") and (found := _clash(target, source)):
        return [found[1]], [found[0]]
    return None


def _clash(english: str, chinese: str) -> tuple[Span, Span] | None:
    if not _ANY_CHINESE.search(chinese):
        return None
    for meant, said in _CLASHES:
        if (
            (theirs := re.search(said.chinese, chinese))
            and set(meant.chinese_hints).isdisjoint(chinese)
            and (ours := re.search(rf"(?i)\b(?:{meant.english})\b", english))
            and not re.search(rf"(?i)\b(?:(?:{said.english})\b|{said.english_hints})", english)
            and _is_negated(english, "en") == _is_negated(chinese, "zh")  # To fail is 不成功.
        ):
            return ours.span(), theirs.span()
    return None


def _is_negated(text: str, language: str) -> bool:
    negations = negations_of(language)
    return bool(negations and negations.affirmations(text))
