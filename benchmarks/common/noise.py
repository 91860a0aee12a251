"""Ways to spoil the target of a true pair."""

import re
from random import Random

from aligner.text.sentences.splitting import join_sentences
from benchmarks.common.data import Pairs

KINDS = ("neighbour", "random", "cut", "appended", "copy", "number")


def spoiled(pairs: Pairs, index: int, kind: str, chance: Random) -> str | None:
    """A wrong target for that pair's source; None where this kind of noise cannot be made of it."""
    source, target = pairs[index]
    following = pairs[(index + 1) % len(pairs)][1]
    wrong = {
        "neighbour": lambda: following,
        "random": lambda: chance.choice(pairs)[1],
        "cut": lambda: cut(target, 0.5),
        "cut, with a full stop": lambda: closed(cut(target, 0.5), target),
        "appended": lambda: join_sentences([target, following]),
        "copy": lambda: source,
        "number": lambda: with_changed_digit(target, chance),
    }[kind]()
    return wrong if wrong and wrong != target else None


def cut(text: str, share: float) -> str:
    words = text.split()
    if 12 * len(words) > len(text):
        return " ".join(words[: max(1, round(len(words) * share))])
    return text[: max(1, int(len(text) * share))]


def closed(fragment: str, whole: str) -> str:
    """With a full stop of the kind that the whole sentence's script has."""
    stop = "。" if re.search("[\u3040-\u9fff]", whole) else "।" if "।" in whole else "."
    return fragment.rstrip(",，、;；.。 ") + stop


def with_changed_digit(text: str, chance: Random) -> str | None:
    if not (digits := list(re.finditer("[0-9]", text))):
        return None
    old = chance.choice(digits)
    return text[: old.start()] + chance.choice("123456789".replace(old[0], "")) + text[old.end() :]
