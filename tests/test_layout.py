"""The tree's shape. The layers are checked by import-linter, from pyproject.toml."""

from collections import Counter
from graphlib import TopologicalSorter
from pathlib import Path

import grimp

import aligner
from aligner.alignment.options import AlignChanges
from aligner.filtering.criteria import CriteriaChanges

ROOT = Path(__file__).parents[1]


def test_no_folder_has_over_fourteen_modules():
    sources = (path for top in ("aligner", "app", "benchmarks") for path in (ROOT / top).rglob("[!_]*"))
    sizes = Counter(path.parent for path in sources if path.suffix in (".py", ".js"))
    assert sizes and not {folder: size for folder, size in sizes.items() if size > 14}


def test_no_modules_import_each_other_in_a_circle():
    graph = grimp.build_graph("aligner", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert "aligner.cli.main" in TopologicalSorter(imports).static_order()  # which raises on a circle


def test_one_import_gives_every_name():
    assert all(getattr(aligner, name) for name in aligner.__all__)
    assert {"finetune", "calibrate", "Criteria", "Alignment", "InputError"} <= set(aligner.__all__)


def test_keyword_arguments_are_the_options_fields():
    assert CriteriaChanges.__optional_keys__ == set(aligner.Criteria.model_fields)
    assert AlignChanges.__optional_keys__ == set(aligner.AlignOptions.model_fields)
