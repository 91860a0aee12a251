import json

import pytest
from aligner.app.guards.body_limit import CommaCounter
from aligner.app.guards.sentence_limits import RunningText, count_within_limits
from fastapi.testclient import TestClient
from hypothesis import given, settings
from hypothesis import strategies as st

from aligner.runtime.settings import ServiceSettings

JSON = {"Content-Type": "application/json"}
PAIR = {"source": "One.", "target": "一。"}


def refused(reply, *words):
    assert (reply.status_code, reply.json()["code"]) == (413, "too_large")
    return all(word in reply.json()["message"] for word in words)


def test_the_default_limits_point_to_jobs(app_with):
    client = TestClient(app_with())
    assert refused(
        client.post("/align", content=b" " * 10_000_001, headers=JSON), "10,000,000 bytes", "/jobs"
    )
    assert refused(client.post("/filter", json={"pairs": [PAIR] * 5001}), "10,000 sentences", "/jobs")
    assert refused(client.post("/filter", json={"pairs": [{}] * 300_000}), "JSON values", "/jobs")
    assert refused(client.post("/align", json={"source": "word " * 200_000, "target": ""}), "50,000 char")


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("/align", {"source": ["a", "b", "c"], "target": ["d", "e"]}),
        ("/align", {"source": "It rains. We wait. It stops.", "target": "下雨了。我们等着。"}),
        ("/translate", {"text": ["It rains. We wait. It stops.", "We go. They stay."], "target_lang": "de"}),
    ],
)
def test_sentences_count_however_they_are_given(app_with, path, body):
    assert refused(TestClient(app_with(max_sentences=4)).post(path, json=body), "4 sentences")


def test_a_request_at_its_limits_is_served(app_with, use_tiny_encoder):
    client = TestClient(app_with(max_sentences=4, max_sentence_characters=9))
    body = {"source": "It rains. We wait.", "target": ["下雨了。", "", " ", "我们等着。"]}
    assert client.post("/align", json=body).status_code == 200
    assert refused(client.post("/align", json=body | {"source": "It rained. We wait."}), "'It rained.'")


def test_a_body_of_no_stated_length_is_counted_as_it_comes(app_with):
    client = TestClient(app_with(max_request_bytes=100))
    assert refused(client.post("/align", content=iter([b" " * 60] * 2), headers=JSON), "100 bytes")


def test_uploads_have_their_own_limit(app_with):
    client = TestClient(app_with(max_request_bytes=100, max_upload_bytes=2000))

    def upload(path, rows):
        return client.post(path, data={"kind": "filter"}, files={"files": ("a.tsv", b"yes\tja\n" * rows)})

    assert upload("/jobs", 100).status_code == 202
    assert refused(upload("/jobs", 400), "2,000 bytes")
    assert refused(upload("/memories/main/files", 400), "2,000 bytes")
    assert refused(upload("/memories/main/pairs", 100), "100 bytes")
    reply = upload("/libretranslate/translate", 100)
    assert (reply.status_code, list(reply.json())) == (400, ["error"])


@pytest.mark.parametrize("sentence", ["The ferry leaves at seven. ", "渡轮七点出发。", "A heading\n\n"])
def test_long_running_text_is_counted_exactly(sentence):
    assert count_within_limits([RunningText([sentence * 7000])], ServiceSettings()) == 7000


@settings(derandomize=True, deadline=None)
@given(st.lists(st.text('\\",a\n'), min_size=1), st.integers(1, 7))
def test_commas_in_strings_are_not_counted_wherever_chunks_end(strings, size):
    body, counter = json.dumps(strings).encode(), CommaCounter()
    counts = [counter.add(body[start : start + size]) for start in range(0, len(body), size)]
    assert counts[-1] == len(strings) - 1
