from aligner.alignment.lexicon import lexicon

MANUAL = [
    ("Close the relief valve before you remove the cover.", "拆下盖子之前，请先关闭泄压阀。"),
    (
        "The relief valve opens at 3 bar, as https://example.org/valve says.",
        "如 https://example.org/valve 所述，泄压阀在3巴时打开。",
    ),
    ("Clean the relief valve and the control panel.", "清洗泄压阀和控制面板。"),
    (
        "If the control panel is dark, they call `reset_panel()`.",
        "如果控制面板不亮，他们就调用 `reset_panel()`。",
    ),
]


def test_phrases_rank_first_and_their_pieces_are_no_terms():
    entries = lexicon(MANUAL).entries
    assert set(entries[:2]) == {("relief valve", "泄压阀", 3), ("control panel", "控制面板", 2)}
    unwanted = {"if", "they", "the", "and", "before", "https", "example", "org", "reset"}
    assert not any(unwanted & set(entry.source.lower().split()) for entry in entries)
    assert ("valve", "泄压阀") not in {entry[:2] for entry in entries}


def test_function_words_are_known_without_english():
    pairs = [
        ("Wir lesen, aber sie schlafen mit dem Hund.", "Nous lisons, mais ils dorment avec le chien."),
        ("Die Polizei und wir suchen das Auto.", "La police et nous cherchons l'auto."),
    ]
    found = {entry[:2] for entry in lexicon(pairs, source_lang="de", target_lang="fr").entries}
    assert {("Hund", "chien"), ("Polizei", "police"), ("Auto", "auto")} <= found
    assert not {"wir", "aber", "sie", "mit", "dem", "und", "das", "die"} & {
        source.lower() for source, _ in found
    }
