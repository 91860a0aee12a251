"""What is known of an installed fine-tuned model."""

import json
from pathlib import Path

from pydantic import TypeAdapter

from aligner.errors import InputError
from aligner.training.results import ModelSummary
from aligner.translation.models.registry import default_names, find

MANIFEST = "model.json"

_SUMMARY = TypeAdapter(ModelSummary)


def model_summary(name: str) -> ModelSummary:
    """Its scores before and after fine-tuning, its dev curve and its sample translations."""
    manifest = json.loads((folder_of(name) / MANIFEST).read_bytes())
    before, after = (manifest[each]["chrf"] for each in ("before", "after"))
    warning = f"{name} scores below {manifest['base']}. Filter the corpus, or lower the learning rate."
    now = {"is_default": name in default_names().values(), "warnings": [warning] if after < before else []}
    return _SUMMARY.validate_python({"curve": [], "samples": []} | manifest | now)


def folder_of(name: str) -> Path:
    if (model := find(name)).folder and model.is_fine_tuned:
        return model.folder
    raise InputError(f"{name} is a pretrained model, and this is for fine-tuned ones")
