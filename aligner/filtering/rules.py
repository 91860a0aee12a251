"""The rules that judge one pair without the encoder. A rule that is unsure keeps the pair."""

from aligner.filtering.rule_settings import Rules
from aligner.text.normalization import fold


class PairRules:
    def __init__(self, rules: Rules, source_lang: str, target_lang: str) -> None:
        self._rules = rules

    def reasons(self, source: str, target: str) -> list[str]:
        """The code of each rule that objects to the pair."""
        rules = self._rules
        if not source.strip() or not target.strip():
            return ["empty"] if rules.empty else []
        if rules.too_long and max(len(source), len(target)) > rules.too_long.max_characters:
            return ["too_long"]
        return ["untranslated"] if rules.untranslated and fold(source) == fold(target) else []
