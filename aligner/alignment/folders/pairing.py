"""Which document of one folder translates which of the other."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from aligner.alignment.document import Document, Text
from aligner.alignment.mining.candidates import margins
from aligner.errors import InputError
from aligner.filtering.criteria import Criteria
from aligner.filtering.judge import Judge
from aligner.formats import DOCUMENT_EXTENSIONS
from aligner.runtime.paths import COMPRESSIONS, extension
from aligner.runtime.progress import Progress
from aligner.text.languages.codes import UNDETERMINED, is_major_language

_LANGUAGE_TAG = re.compile(r"[._ -]([a-z]{2,3}(?:[_-][a-z]{2,4})?)$|^([a-z]{2})[._ -]")
_SAMPLE_RUN = 20  # sentences from the beginning, the middle and the end
_SURE_MARGIN = 1.25
_MIN_SHARE_MATCHED = 0.1

FilePair = tuple[Path, Path]


def files_in(folder: Path) -> list[Path]:
    """At any depth, without hidden files and Word's lock files. A link to a folder counts as a file."""
    return sorted(
        path
        for path in folder.rglob("*")
        if (path.is_symlink() or not path.is_dir())
        and not any(part.startswith((".", "~$")) for part in path.relative_to(folder).parts)
    )


def documents_in(folder: Path) -> list[Path]:
    return [path for path in files_in(folder) if path.is_file() and names_document(path)]


def names_document(path: Path) -> bool:
    """A language code serves as an extension too, as in `001.en`."""
    return extension(path) in ("", *DOCUMENT_EXTENSIONS) or is_major_language(extension(path)[1:])


def pair_by_name(source_folder: Path, target_folder: Path) -> list[FilePair]:
    """Names match but for letter case and, failing that, extension and then a language tag."""
    left = [set(documents_in(folder)) for folder in (source_folder, target_folder)]
    pairs = []
    for key in (str, _bare_name, _untagged_name):
        groups: defaultdict[tuple[str, str], tuple[list[Path], list[Path]]] = defaultdict(lambda: ([], []))
        for side, folder in enumerate((source_folder, target_folder)):
            for path in left[side]:
                groups[str(path.parent.relative_to(folder)).lower(), key(path.name.lower())][side].append(
                    path
                )
        for sources, targets in groups.values():
            if len(sources) == len(targets) == 1:
                pairs.append((sources[0], targets[0]))
                left[0].remove(sources[0])
                left[1].remove(targets[0])
    return sorted(pairs)


def pair_by_content(
    source_folder: Path, target_folder: Path, read: Callable[[Path], Text], progress: Progress
) -> list[FilePair]:
    """Samples of all documents are mined together, and each mined pair is a vote for its two documents."""
    paths = documents_in(source_folder), documents_in(target_folder)
    samples = [_samples(side, read) for side in paths]
    judge = Judge(Criteria(), UNDETERMINED, UNDETERMINED)
    source, target = (dict(enumerate(text for text, _ in side)) for side in samples)
    votes = Counter(
        (samples[0][link.source_ids[0]][1], samples[1][link.target_ids[0]][1])
        for link, margin in margins(source, target, judge, progress).items()
        if margin >= _SURE_MARGIN
    )
    sizes = Counter(path for side in samples for _, path in side)
    pairs: list[FilePair] = []
    taken: set[Path] = set()
    for pair, count in votes.most_common():
        if taken.isdisjoint(pair) and count >= _MIN_SHARE_MATCHED * min(sizes[path] for path in pair):
            pairs.append(pair)
            taken.update(pair)
    return sorted(pairs)


def _samples(paths: Sequence[Path], read: Callable[[Path], Text]) -> list[tuple[str, Path]]:
    """Without boilerplate: a sentence that several documents hold identifies none."""
    holders: defaultdict[str, set[Path]] = defaultdict(set)
    for path in paths:
        with suppress(InputError):  # an unreadable document stays unpaired, and is reported so
            sentences = list(Document.of(path.name, read(path)).filled.values())
            for start in (0, max(len(sentences) - _SAMPLE_RUN, 0) // 2, -_SAMPLE_RUN):
                for sentence in sentences[start:][:_SAMPLE_RUN]:
                    holders[sentence].add(path)
    return [(sentence, held.pop()) for sentence, held in holders.items() if len(held) == 1]


def _bare_name(name: str) -> str:
    for suffixes in (COMPRESSIONS, DOCUMENT_EXTENSIONS):
        name = Path(name).stem if Path(name).suffix in suffixes else name
    return name


def _untagged_name(name: str) -> str:
    return _LANGUAGE_TAG.sub(
        lambda tag: "" if is_major_language(tag[1] or tag[2]) else tag[0], _bare_name(name), count=1
    )
