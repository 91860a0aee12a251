"""Files as the parameters of rules: test sets for `test_overlap`, and a glossary for `glossary`."""

from collections.abc import Iterable, Iterator

from aligner.filtering.criteria import Criteria
from aligner.filtering.rules.parameters import HeldOut, Rule, Terms
from aligner.formats import read_corpus, read_lines
from aligner.formats.corpus import names_corpus
from aligner.runtime.paths import StrPath
from aligner.validation import validated


def with_test_sets(
    criteria: Criteria,
    paths: Iterable[StrPath],
    source_lang: str | None = None,
    target_lang: str | None = None,
) -> Criteria:
    """Each file is a corpus, or has one sentence a line. The languages choose among a corpus's."""
    sentences = [text for path in paths for text in _sentences(path, source_lang, target_lang)]
    if not sentences:
        return criteria
    earlier = criteria.rules.test_overlap.sentences if criteria.rules.test_overlap else ()
    return _with_rule(criteria, "test_overlap", HeldOut.model_construct(sentences=(*earlier, *sentences)))


def with_glossary(
    criteria: Criteria, path: StrPath, source_lang: str | None = None, target_lang: str | None = None
) -> Criteria:
    from aligner.translation.glossary import read_glossary  # slow to import, and seldom used

    earlier = criteria.rules.glossary.terms if criteria.rules.glossary else ()
    terms = [(term.source, term.target) for term in read_glossary(path, source_lang, target_lang)]
    return _with_rule(criteria, "glossary", validated(Terms, {"terms": [*earlier, *terms]}))


def _with_rule(criteria: Criteria, code: str, rule: Rule) -> Criteria:
    return criteria.model_copy(update={"rules": criteria.rules.model_copy(update={code: rule})})


def _sentences(path: StrPath, source_lang: str | None, target_lang: str | None) -> Iterator[str]:
    if names_corpus(path):
        with read_corpus(path, source_lang=source_lang, target_lang=target_lang) as corpus:
            for record in corpus:
                yield from (record.pair.source, record.pair.target)
        return
    for line in read_lines(path):
        # A .txt may be a table, so each cell counts too.
        yield from dict.fromkeys([line, *line.replace(" ||| ", "\t").split("\t")])
