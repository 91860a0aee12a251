"""What a glossary does on TICO-19 English-French with t5-small: terms as given, and chrF.

The corpus is split by document into three parts: one gives the terms, one is for development, and one is
reported. A term is a phrase of up to three words with no function word at its ends, and its translation is
the French phrase that occurs in most nearly the same sentences. No other part's references are looked at.
"""

import random
import re
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from unittest.mock import patch

import numpy as np
from sacrebleu import CHRF

from aligner.formats import read_corpus
from aligner.translation.glossary import Glossary, Term
from aligner.translation.models.engine import Engine, Output, Search
from aligner.translation.translate import translate
from benchmarks.common import data

PARTS = ("terms", "report", "terms", "report", "development")
FEWEST_SENTENCES, LOWEST_DICE, SETTLED_SHARE = 4, 0.7, 0.9
_FUNCTION_WORDS = re.compile(
    "the|for|from|with|and|but|not|are|was|were|been|has|have|had|can|may|will|should|would|than|that|this"
    "|these|those|its|they|their|our|you|your|she|who|which|when|also|such|more|most|other|les|une|des|aux"
    "|dans|sur|par|pour|avec|que|qui|est|sont|ont|été|cette|ces|pas|plus|ils|elle|nous|vous|votre|vos|leurs?"
    r"|\w\w?|\d+",
    re.IGNORECASE,
)
_WORD = re.compile(r"\w+(?:-\w+)*")


def parts(folder: Path) -> dict[str, data.Pairs]:
    documents = defaultdict(list)
    with read_corpus(folder / "parallel/tico19/all.en-fr.tmx") as corpus:
        for record in corpus:
            documents[str(record.pair.id).partition(":")[0]].append((record.pair.source, record.pair.target))
    split: dict[str, data.Pairs] = defaultdict(list)
    for number, name in enumerate(sorted(documents)):
        split[PARTS[number % len(PARTS)]] += documents[name]
    seen = {source for part in ("terms", "development") for source, _ in split[part]}
    return split | {"report": [pair for pair in split["report"] if pair[0] not in seen]}


def phrases(text: str, longest: int) -> set[str]:
    """But for those at the start, whose capital says nothing."""
    words = list(_WORD.finditer(text))[1:]
    is_end = [not _FUNCTION_WORDS.fullmatch(word[0]) for word in words]
    found = (
        text[words[first].start() : words[last].end()]
        for first in range(len(words))
        for last in range(first, min(first + longest, len(words)))
        if is_end[first] and is_end[last]
    )
    return {phrase for phrase in found if re.fullmatch(r"[\w '’-]+", phrase)}


def term_list(pairs: data.Pairs) -> list[Term]:
    """Phrases that are each other's best partners, by Dice's coefficient and then by nearness in length."""
    sides = [(phrases(source, 3), phrases(target, 5)) for source, target in data.distinct(pairs)]
    counts = [Counter(phrase for each in sides for phrase in each[side]) for side in (0, 1)]
    together = Counter(
        (source, target)
        for sources, targets in sides
        for source in sources
        if counts[0][source] >= FEWEST_SENTENCES
        for target in targets
        if counts[1][target] >= FEWEST_SENTENCES
    )
    dice = {pair: 2 * count / (counts[0][pair[0]] + counts[1][pair[1]]) for pair, count in together.items()}
    best: dict[tuple[int, str], tuple[str, str]] = {}
    for pair in sorted(dice, key=lambda pair: (-dice[pair], abs(1.2 * len(pair[0]) - len(pair[1])), pair)):
        best.setdefault((0, pair[0]), pair)
        best.setdefault((1, pair[1]), pair)
    mutual = (pair for (side, _), pair in best.items() if side and best[0, pair[0]] == pair)
    return [Term(*pair) for pair in mutual if dice[pair] >= LOWEST_DICE]


def settled(terms: list[Term], pairs: data.Pairs) -> list[Term]:
    """Those that the translators of these pairs hardly ever put otherwise, as a real glossary's terms are."""
    glossary, uses, kept = Glossary(terms), Counter[Term](), Counter[Term]()
    for source, target in data.distinct(pairs):
        for term in {use.term for use in glossary.uses(source)}:
            uses[term] += 1
            kept[term] += term.target.lower() in target.lower()
    return [
        term for term, count in uses.items() if kept[term] >= max(FEWEST_SENTENCES, SETTLED_SHARE * count)
    ]


def as_given(glossary: Glossary, sources: list[str], outputs: list[str]) -> str:
    """Counted apart from the product's own check: whole words, exactly as given but for a first capital."""
    found = total = 0
    for source, output in zip(sources, outputs, strict=True):
        for target, needed in Counter(use.term.target for use in glossary.uses(source)).items():
            pattern = rf"(?<!\w)[{target[0]}{target[0].upper()}]{re.escape(target[1:])}(?!\w)"
            found, total = found + min(needed, len(re.findall(pattern, output))), total + needed
    return f"{found:,} of {total:,} terms as given ({found / total:.1%})"


def remember_outputs() -> None:
    """The run with the glossary then reuses the first run's outputs, and so times only the forcing."""
    decode, known = Engine.translate, dict[str, Output]()

    def remembering(engine: Engine, texts: Sequence[str], prompt: str, search: Search) -> Iterator[Output]:
        new = [text for text in texts if text not in known]
        known.update((output.source, output) for output in decode(engine, new, prompt, search))
        return (known[text] for text in texts)

    patch.object(Engine, "translate", remembering).start()


def main() -> None:
    parser = data.parser(__doc__)
    parser.add_argument("--part", choices=["development", "report"], default="report")
    parser.add_argument("--sentences", type=int, help="a random sample of the part")
    parser.add_argument("--all-terms", action="store_true", help="also those that translators varied")
    arguments = parser.parse_args()
    split = parts(arguments.data)
    terms, pairs = term_list(split["terms"]), split[arguments.part]
    terms = terms if arguments.all_terms else settled(terms, split["terms"])
    pairs = random.Random(0).sample(pairs, arguments.sentences or len(pairs))
    sources, references = (list(side) for side in zip(*pairs, strict=True))
    print(f"{len(terms)} terms from {len(split['terms']):,} pairs; {len(pairs):,} sentences")
    print(f"references: {as_given(Glossary(terms), sources, references)}")

    remember_outputs()
    chrf, statistics = CHRF(), []
    for label, given in (("no glossary", []), ("glossary", terms)):
        start = time.process_time()
        result = translate(
            sources, source_lang="en", target_lang="fr", model="t5-small", memory=False, glossary=given
        )
        outputs = list(result.translation)
        print(
            f"{label}: chrF {chrf.corpus_score(outputs, [references]).score:.2f}, "
            f"{as_given(Glossary(terms), sources, outputs)}, "
            f"{sum(len(segment.missing_terms) for segment in result.segments)} reported missing, "
            f"{len(result.untranslated)} sentences partly untranslated, "
            f"{time.process_time() - start:.0f} CPU seconds"
        )
        statistics.append(
            [
                chrf.sentence_score(*each).score
                for each in zip(outputs, ([text] for text in references), strict=True)
            ]
        )
    change = np.subtract(*statistics[::-1])
    print(f"sentences whose chrF rose: {(change > 0).sum()}; fell: {(change < 0).sum()}")


if __name__ == "__main__":
    main()
