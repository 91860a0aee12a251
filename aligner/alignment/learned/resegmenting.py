"""More hard gold from easy gold: the same translation, cut into other sentences."""

from random import Random

import regex

from aligner.formats.gold import GoldDocument
from aligner.links import Link
from aligner.text.sentences.splitting import join_sentences

_CLAUSE_END = regex.compile(r"(?<=\w.{4,30})(?:[,;:] |[，；：])(?=.{5})")
_SPLIT_SHARE = 0.25
_CARRIED_OVER_SHARE = 0.3
_FULL_STOP = regex.compile(r"[.。]$")
_LINKS_RUN_TOGETHER = (1, 1, 1, 2, 2, 3, 4, 6)

Group = list[list[str]]  # a link's source sentences, and its target sentences


def resegmented(document: GoldDocument, links: list[Link], chance: Random) -> GoldDocument:
    """Some sentences are split at a clause, which then stands alone or opens the next sentence."""
    groups: list[Group] = []
    carried = None  # the side whose last clause is waiting for a sentence to join
    for link in links:
        group = _texts(document, link)
        if carried is not None and all(link):
            earlier = groups.pop()
            group[carried][0] = join_sentences(
                [earlier[carried].pop().rstrip(".。") + ",", group[carried][0]]
            )
            group = [before + after for before, after in zip(earlier, group, strict=True)]
        carried, side = None, chance.randrange(2)
        # With one sentence opposite, the link cannot fall into two by the split.
        if (
            all(link)
            and len(group[1 - side]) == 1
            and chance.random() < _SPLIT_SHARE
            and (halves := _split(group[side][-1], chance))
        ):
            group[side][-1:] = halves
            carried = side if chance.random() < _CARRIED_OVER_SHARE else None
        groups.append(group)
    return _document(groups)


def run_together(document: GoldDocument, links: list[Link], chance: Random) -> GoldDocument:
    """One side's sentences are strung into long ones, as in Arabic or Thai prose, which makes long links."""
    groups: list[Group] = []
    side, room = chance.randrange(2), 0
    for link in links:
        group = _texts(document, link)
        if room and all(link) and all(groups[-1]):
            group = [before + after for before, after in zip(groups.pop(), group, strict=True)]
            group[side] = [_one_sentence(group[side], chance)]
            room -= 1
        else:
            room = chance.choice(_LINKS_RUN_TOGETHER) - 1
        groups.append(group)
    return _document(groups)


def _one_sentence(sentences: list[str], chance: Random) -> str:
    clauses = [
        _FULL_STOP.sub(lambda stop: chance.choice(("", "," if stop[0] == "." else "，")), sentence.strip())
        for sentence in sentences[:-1]
    ]
    return join_sentences([*clauses, sentences[-1]])


def _texts(document: GoldDocument, link: Link) -> Group:
    return [
        [side[index] for index in ids]
        for side, ids in zip((document.source, document.target), link, strict=True)
    ]


def _document(groups: list[Group]) -> GoldDocument:
    made = GoldDocument([], [], [])
    for source, target in groups:
        made.links.append(
            Link(
                *(
                    tuple(range(len(whole), len(whole) + len(part)))
                    for whole, part in ((made.source, source), (made.target, target))
                )
            )
        )
        made.source.extend(source)
        made.target.extend(target)
    return made


def _split(sentence: str, chance: Random) -> list[str]:
    if not (ends := list(_CLAUSE_END.finditer(sentence))):
        return []
    end = chance.choice(ends)
    first, second = sentence[: end.start()], sentence[end.end() :]
    if end[0] in ("; ", ": ") or chance.random() < 0.2:
        return [first + end[0].replace(",", ";").replace("，", "；"), second]
    return [first + ("." if end[0].isascii() else "。"), second[:1].upper() + second[1:]]
