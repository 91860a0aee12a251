"""More hard gold from easy gold: the same translation, cut into other sentences."""

from random import Random

import regex

from aligner.formats.gold import GoldDocument
from aligner.links import Link
from aligner.text.sentences.splitting import join_sentences

_CLAUSE_END = regex.compile(r"(?<=\w.{4,30})(?:[,;:] |[，；：])(?=.{5})")
_SPLIT_SHARE = 0.25
_CARRIED_OVER_SHARE = 0.3


def resegmented(document: GoldDocument, links: list[Link], chance: Random) -> GoldDocument:
    """Some sentences are split at a clause, which then stands alone or opens the next sentence."""
    groups: list[list[list[str]]] = []
    carried = None  # the side whose last clause is waiting for a sentence to join
    for link in links:
        group = [
            [side[index] for index in ids]
            for side, ids in zip((document.source, document.target), link, strict=True)
        ]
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
