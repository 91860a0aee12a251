"""Languages by name, for people who fill in a form."""

from contextlib import suppress

from pydantic import BaseModel, field_validator


def code_of(given: str) -> str:
    """`German` -> `de`, `繁體中文` -> `zh-Hant`. A code, or what names no language, stays as it is."""
    from langcodes import Language, tag_is_valid

    with suppress(LookupError, UnicodeError):
        if not tag_is_valid(given.strip()):
            language = Language.find(given)
            variety = given.partition("(")[2].strip(" )")
            for part in ("script", "territory") if variety else ():
                with suppress(LookupError):
                    return str(language.update(Language.find_name(part, variety)))
            return str(language)
    return given


class TakesLanguageNames(BaseModel):
    """Mixed into a request, it turns the names in its language fields into codes."""

    @field_validator("source_lang", "target_lang", mode="before", check_fields=False)
    @classmethod
    def _as_code(cls, given: object) -> object:
        return code_of(given) if isinstance(given, str) else given
