import pytest
from aligner.app.server import create_app
from fastapi.testclient import TestClient


@pytest.fixture(scope="module")
def client():
    return TestClient(create_app())


def example(client, path, name):
    body = client.get("/openapi.json").json()["paths"][path]["post"]["requestBody"]
    return client.post(path, json=body["content"]["application/json"]["examples"][name]["value"])


def test_the_align_examples(client):
    reply = example(client, "/align", "document").json()
    links = [(pair["source_ids"], pair["target_ids"]) for pair in reply["pairs"]]
    assert links == [([0], [0]), ([1], [1, 2]), ([2], [3])]
    assert set(reply) >= {
        "source_lang",
        "target_lang",
        "source_sentences",
        "target_sentences",
        "stats",
        "signature",
    }
    assert set(reply["pairs"][0]) == {
        *("source", "target", "source_ids", "target_ids", "score", "bleu", "cosine", "manhattan"),
        *(
            "confidence",
            "accepted",
            "reasons",
            "estimated",
            "quality",
            "evidence",
            "source_times",
            "target_times",
        ),
    }
    assert [pair["target_ids"] for pair in example(client, "/align", "mine").json()["pairs"]] == [[2], [0]]


def test_the_filter_example(client):
    pairs = example(client, "/filter", "pairs").json()["pairs"]
    assert [(pair["index"], pair["reasons"], pair["score"] is None) for pair in pairs] == [
        (0, [], False),
        (1, ["low_score"], False),
        (2, ["numbers"], True),
    ]


def test_filter_repairs_on_request(client):
    request = {"pairs": [{"source": "We read books.", "target": "我 们 读 书。"}], "repair": True}
    assert client.post("/filter", json=request).json()["pairs"][0]["target"] == "我们读书。"


def test_filter_options_and_ids(client):
    pairs = [{"source": "Take 20 mg daily.", "target": "每天服用50毫克。", "id": each} for each in ("7", 7)]
    reply = client.post(
        "/filter", json={"pairs": pairs, "rules": {"numbers": False}, "weights": {"bleu": 1}}
    ).json()
    assert [(pair["id"], pair["reasons"]) for pair in reply["pairs"]] == [("7", []), (7, ["duplicate"])]
    assert "weights:bleu=1,cosine=0.9,manhattan=0.1|threshold:0.9|rules:-numbers" in reply["signature"]
    assert client.post("/filter", json={"pairs": []}).json()["pairs"] == []


@pytest.mark.parametrize(
    ("path", "body"), [("/filter", {"pairs": []}), ("/align", {"source": "Good day.", "target": "你好。"})]
)
def test_a_body_may_hold_nulls_but_no_paths(client, path, body):
    nulls = dict.fromkeys(["weights", "threshold", "rules", "bleu_model", "source_lang"])
    assert client.post(path, json=body | nulls).json() == client.post(path, json=body).json()
    assert "rules:none" in client.post(path, json=body | {"rules": False}).json()["signature"]
    for name in ("encoder", "fitted"):
        assert client.post(path, json=body | {name: "mine"}).status_code == 422
    schemas = client.get("/openapi.json").json()["components"]["schemas"]
    fields = schemas[f"{path[1:].title()}Request"]["properties"]
    assert {"type": "null"} in fields["weights"]["anyOf"]
    assert fields["rules"]["anyOf"][1:] == [{"type": "boolean"}, {"type": "null"}]


def test_the_t5_example(client):
    reply = example(client, "/translate", "t5-small").json()
    assert (reply["translation"], reply["model"]) == (
        "Das Haus ist klein. Der Garten ist schön.",
        "t5-small",
    )
    assert "t5-small" in [model["name"] for model in client.get("/models").json()["models"]]


def test_a_model_that_cannot_be_had_takes_nothing_else_down(client, tmp_path, monkeypatch):
    def refuse(*arguments, **options):
        raise OSError("no network")

    with monkeypatch.context() as patch:
        patch.setenv("ALIGNER_CACHE", str(tmp_path))
        patch.setenv("ALIGNER_HOME", str(tmp_path))
        patch.setattr("huggingface_hub.HfApi.snapshot_download", refuse)
        patch.setattr("huggingface_hub.HfApi.model_info", refuse)
        reply = example(client, "/translate", "en-zh")
    assert (reply.status_code, reply.json()["code"]) == (503, "model_unavailable")
    assert "opus-mt-en-zh" in reply.json()["message"]
    assert example(client, "/filter", "pairs").status_code == 200


@pytest.mark.parametrize(
    ("path", "body", "cause"),
    [
        ("/align", '{"source": "a"}', "target: Field required"),
        ("/align", '{"source": "a", "target": "b", "treshold": 1}', "treshold"),
        ("/align", '{"source": "a", "target": "b", "source_lang": "?"}', "BCP 47"),
        ("/align", '{"source": "a", "target": "b", "threshold": NaN}', "threshold"),
        (
            "/align",
            '{"source": "a", "target": "b", "anchors": [{"source_ids": [5], "target_ids": []}]}',
            "sentence 5",
        ),
        ("/filter", '{"pairs": [{"source": "a"}]}', "pairs.0.target"),
        ("/filter", '{"pairs": [], "rules": {"numbrs": false}}', "numbrs"),
        ("/filter", '{"pairs": [', "JSON"),
        ("/translate", '{"text": "Hi", "target_lang": "de", "model": "../x"}', "no model named"),
    ],
)
def test_a_bad_request_names_its_cause(client, path, body, cause):
    reply = client.post(path, content=body, headers={"Content-Type": "application/json"})
    assert (reply.status_code, reply.json()["code"]) == (422, "invalid_input")
    assert cause in reply.json()["message"]


def test_half_an_emoji_costs_only_its_pair(client):
    body = '{"pairs": [{"source": "Cut off here \\ud83d", "target": "在这里截断"}]}'
    reply = client.post("/filter", content=body, headers={"Content-Type": "application/json"})
    assert reply.json()["pairs"][0]["reasons"] == ["garbled"]


def test_other_errors_have_the_same_shape(client):
    assert client.get("/nothing").json() == {"code": "not_found", "message": "Not Found"}
    assert "Content-Type" in client.post("/align", data={"source": "a"}).json()["message"]
