"""The library's verbs take their options alike, and their results go into each other."""

import pytest

import aligner
from aligner.formats import read_corpus

ENGLISH = ["It snowed all night.", "Take 20 mg daily.", "We stayed at home."]
CHINESE = ["雪下了一整夜。", "每天服用50毫克。", "我们待在家里。"]


def test_results_compose_and_keep_their_verdicts(tmp_path, monkeypatch):
    monkeypatch.setenv("ALIGNER_HOME", str(tmp_path / "home"))
    alignment = aligner.align(ENGLISH, CHINESE)
    alignment.save(tmp_path / "a.tmx")
    for imported in (
        aligner.memory.import_pairs("one", alignment.pairs),
        aligner.memory.import_corpus("other", tmp_path / "a.tmx"),
    ):
        assert (imported.added, imported.rejected) == (2, 1)
    aligner.filter_pairs(alignment.pairs).save(tmp_path / "kept.xlf")
    with read_corpus(tmp_path / "kept.xlf") as corpus:
        assert (corpus.target_lang, [pair.source for pair in corpus.pairs()]) == ("zh", ENGLISH[::2])


@pytest.mark.parametrize("verb", ["align", "mine", "filter_pairs", "filter_corpus"])
def test_verbs_take_criteria_and_an_encoder_alike(verb, tiny_encoder, _tiny_cache, tmp_path, monkeypatch):
    monkeypatch.setenv("ALIGNER_CACHE", str(_tiny_cache))
    pairs = list(zip(ENGLISH, CHINESE, strict=True))
    (tmp_path / "in.tsv").write_text("".join("\t".join(pair) + "\n" for pair in pairs))
    inputs = {"filter_pairs": [pairs], "filter_corpus": [tmp_path / "in.tsv", tmp_path / "out.tsv"]}
    call = getattr(aligner, verb), *inputs.get(verb, [ENGLISH, CHINESE]), aligner.Criteria(threshold=0.5)
    result = call[0](*call[1:], rules=False, encoder=str(tiny_encoder))
    assert f"encoder:{tiny_encoder}@" in result.signature and "threshold:0.5|rules:none" in result.signature
    assert (result.source_lang, result.target_lang, type(result.warnings)) == ("en", "zh", list)
    with pytest.raises(aligner.InputError, match="treshold"):
        call[0](*call[1:], treshold=1)
