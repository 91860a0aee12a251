"""Request bodies, each with examples that work on "Try it out"."""

from typing import Annotated, Any, Literal, TypeVar

from pydantic import AfterValidator, BaseModel, Field

from aligner.alignment.options import AlignOptions
from aligner.filtering.criteria import Criteria
from aligner.text.languages.names import TakesLanguageNames, code_of
from aligner.text.languages.resolving import LanguageCodes
from aligner.translation.translate import ModelInfo
from aligner.validation import Options

from ..guards.sentence_limits import RunningText, Sentences

_TEXT = "A text, which is split into sentences here, or a list of sentences, which is taken as it is"

_Item = TypeVar("_Item")
# Stops at the first bad item: an error for each of a long list's would hold up the server for seconds.
Many = Annotated[list[_Item], Field(fail_fast=True)]
Language = Annotated[str, AfterValidator(code_of)]  # a code or a name, in a form or a query


class Anchor(Options):
    source_ids: Many[int]
    target_ids: Many[int]


class AlignRequest(AlignOptions, TakesLanguageNames):
    source: str | Many[str] = Field(description=_TEXT)
    target: str | Many[str] = Field(description=_TEXT)
    source_translation: Many[str] | None = Field(
        default=None, description="Each source sentence in the target's language, for BLEU"
    )
    target_translation: Many[str] | None = Field(
        default=None, description="Each target sentence in the source's language, for BLEU"
    )
    anchors: Many[Anchor] = Field(
        default=[], description="Links to keep as given; the rest is aligned around them"
    )

    def sides(self) -> list[Sentences]:
        sides = (self.source, self.source_lang), (self.target, self.target_lang)
        return [RunningText([text], lang) if isinstance(text, str) else text for text, lang in sides]


class GivenPair(BaseModel):
    """Other fields are ignored, so that pairs from a reply can be sent again."""

    source: str
    target: str
    id: str | int | None = None
    source_translation: str | None = Field(
        default=None, description="The source in the target's language, for BLEU"
    )
    target_translation: str | None = Field(
        default=None, description="The target in the source's language, for BLEU"
    )


class FilterRequest(Criteria, LanguageCodes, TakesLanguageNames):
    pairs: Many[GivenPair]
    repair: bool = Field(default=False, description="Repair the texts first, and return them repaired")


class Health(BaseModel):
    status: Literal["ok"] = "ok"
    version: str


class Models(BaseModel):
    encoder: str
    models: list[ModelInfo]


class Error(BaseModel):
    code: str
    message: str
    fields: list[str] = Field(default=[], description="The request's fields that are in doubt, if any")


class LibreTranslateError(BaseModel):
    error: str


def error_replies(meanings: dict[int, str]) -> dict[int | str, dict[str, Any]]:
    return {status: {"model": Error, "description": meaning} for status, meaning in meanings.items()}


def _example(summary: str, **body: Any) -> dict[str, Any]:
    return {"summary": summary, "value": body}


ALIGN_EXAMPLES = {
    "document": _example(
        "An English text and its Chinese translation",
        source="The ferry leaves at seven. If the fog is thick, it waits in the harbour, and the passengers "
        "drink tea. Nobody on the island has ever been in a hurry.",
        target="渡轮七点出发。如果雾很大，它就在港口等着。乘客们便喝茶。岛上从来没有人着急过。",
    ),
    "mine": _example(
        "Mining pairs from comparable text",
        mode="mine",
        source=["The library opens at nine.", "My brother repairs bicycles.", "It snowed all night."],
        target=["雪下了一整夜。", "这家餐厅的鱼很新鲜。", "图书馆九点开门。"],
    ),
}
FILTER_EXAMPLES = {
    "pairs": _example(
        "A good pair, an unrelated one and a changed number",
        pairs=[
            {"source": "The library opens at nine every morning.", "target": "图书馆每天早上九点开门。"},
            {"source": "My brother repairs bicycles.", "target": "这家餐厅的鱼很新鲜。"},
            {"source": "Take 20 mg daily.", "target": "每天服用50毫克。"},
        ],
    )
}
