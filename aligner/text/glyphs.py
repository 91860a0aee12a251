"""Characters that stand for others: the Symbol font's, look-alike radicals, and raised or lowered ones."""

import re
from unicodedata import normalize

# Adobe's Symbol encoding. A space stands for a piece of a tall bracket, or for a gap in the font.
_SYMBOL_FONT = {
    0x20: " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼",
    0xA0: "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…  ↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑           ⟩∫",
}
_SYMBOLS = {code: sign for first, signs in _SYMBOL_FONT.items() for code, sign in enumerate(signs, first)}
# Office programs move a symbol font's characters into the private-use area.
PRIVATE_SYMBOLS = {0xF000 + code: sign for code, sign in _SYMBOLS.items()}

# Unicode normalizes only the Kangxi radicals, and a few of them to forms that nobody writes.
_RADICALS = (
    "⺁厂⺇几⺎兀⺒巳⺜日⺝月⺟母⺠民⻁虎⻄西⻅见⻆角⻉贝⻋车⻑長⻓长⻔门⻘青⻙韦⻚页⻛风⻜飞⻝食⻢马⻣骨⻤鬼"
    "⻥鱼⻦鸟⻧卤⻨麦⻩黄⻪黾⻫斉⻬齐⻭歯⻮齿⻯竜⻰龙⻱龜⻲亀⻳龟⾭青"
)
LOOK_ALIKES = {
    **{code: normalize("NFKC", chr(code)) for code in (*range(0x2F00, 0x2FD6), *range(0xFB00, 0xFB07))},
    **dict(zip(map(ord, _RADICALS[::2]), _RADICALS[1::2], strict=True)),
}

SUPERSCRIPT_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_RAISED = str.maketrans("0123456789+-−–=()n", SUPERSCRIPT_DIGITS + "⁺⁻⁻⁻⁼⁽⁾ⁿ")
_LOWERED = str.maketrans("0123456789+-−=()", "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎")
_LIST_OF_NOTES = re.compile(r"\d+(, ?\d+)+")
_POWER = re.compile(r"[-−–+]?(\d[\w.+−/-]*|[b-dk-npqt-z])")


def from_symbol_font(text: str) -> str:
    return text.translate(_SYMBOLS | PRIVATE_SYMBOLS)


def raised(text: str) -> str:
    """Superscript as plain text: 10⁶, or 10^1.5 where Unicode has no such characters. 1st stays 1st."""
    bare = text.strip()
    if all(ord(character) in _RAISED for character in bare) or _LIST_OF_NOTES.fullmatch(bare):
        return text.translate(_RAISED)
    return f"^{text}" if _POWER.fullmatch(bare) else text


def lowered(text: str) -> str:
    """Subscript as plain text: H₂O."""
    return text.translate(_LOWERED) if all(ord(each) in _LOWERED for each in text.strip()) else text
