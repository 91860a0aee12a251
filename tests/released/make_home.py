"""Makes home.tar.xz: what a user of the released version (commit 2021cc7) has on disk, and what it answered.

Run it with that version's Python, never with today's: `python make_home.py home.tar.xz`.
It drives only the command line and the HTTP API.
"""

import base64
import io
import json
import os
import socket
import subprocess
import sys
import tarfile
import time
from contextlib import chdir, contextmanager, suppress
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx
import openpyxl
import sentencepiece

ALIGNER = str(Path(sys.executable).with_name("aligner"))
EN_ZH = {"source_lang": "en", "target_lang": "zh"}
LANGUAGES = "--source-lang en --target-lang zh"

PAIRS = [
    ("The bakery opens before sunrise.", "面包店在日出前开门。"),
    ("My aunt lights the oven, and my uncle weighs the flour.", "我姑姑点燃烤炉，我姑父称面粉。"),
    ("The first customer is always the postman.", "第一位顾客总是邮递员。"),
    ("He buys 2 rolls and a cup of tea.", "他买2个面包卷和一杯茶。"),
    ("Children stop at the window on their way to school.", "孩子们上学路上会在橱窗前停下。"),
    ("By noon the shelves are nearly empty.", "到中午，货架几乎空了。"),
    ("In the afternoon we wash the trays.", "下午我们清洗烤盘。"),
    ("A grey cat sleeps on the warm step.", "一只灰猫睡在温暖的台阶上。"),
    ("The miller delivers on Fridays.", "磨坊主每周五送货。"),
    ("Last winter the river froze.", "去年冬天河水结冰了。"),
    ("Nobody could cross the old bridge.", "没有人能走过那座老桥。"),
    ("We carried the bread on a sledge.", "我们用雪橇运面包。"),
    ("The doctor thanked us with a jar of honey.", "医生用一罐蜂蜜感谢我们。"),
    ("Spring came late that year.", "那年春天来得很晚。"),
    ("My sister wants to study music in the city.", "我妹妹想去城里学音乐。"),
    ("I would rather stay in the village.", "我宁愿留在村里。"),
]
UNRELATED = ("The train to the coast leaves from the last platform.", "这家医院需要更多的护士。")
WRONG_NUMBER = ("Bake the loaf for 40 minutes.", "把面包烤25分钟。")
PETS = [
    (f"The {animal} {does}.", f"{name}在{verb}。")
    for (animal, name), (does, verb) in product(
        [("cat", "猫"), ("dog", "狗"), ("bird", "鸟")], [("sleeps", "睡觉"), ("runs", "跑"), ("eats", "吃")]
    )
]
# The memory's name, its target language and its pairs, in the order of their import.
IMPORTS = [
    (
        "paris",
        "fr-FR",
        [("Send me an email.", "Envoyez-moi un mail."), ("Lock the door.", "Fermez la porte.")],
    ),
    ("paris", "fr-FR", [("Lock the door.", "Verrouillez la porte.")]),
    ("quebec", "fr-CA", [("Send me an email.", "Envoyez-moi un courriel.")]),
    ("mixed", "fr-FR", [("Have a good weekend.", "Bon week-end."), ("Park here.", "Garez-vous ici.")]),
    (
        "mixed",
        "fr-CA",
        [("Have a good weekend.", "Bonne fin de semaine."), ("I am shopping.", "Je magasine.")],
    ),
]


def lines(texts):
    return "".join(f"{text}\n" for text in texts)


def tsv(rows):
    return lines("\t".join(map(str, row)) for row in rows)


def trados():
    """Units of one segment and of several, with a locked unit and a tracked deletion among them."""

    def unit(name, pairs, attributes=""):
        source, target = (
            " ".join(f'<mrk mtype="seg" mid="{name}{n}">{text}</mrk>' for n, text in enumerate(side))
            for side in zip(*pairs, strict=True)
        )
        return (
            f'<trans-unit id="{name}"{attributes}><source>{" ".join(pair[0] for pair in pairs)}</source>'
            f"<seg-source>{source}</seg-source><target>{target}</target></trans-unit>"
        )

    revised = (PAIRS[5][0], '到中午，货架<mrk mtype="x-sdl-deleted">还没</mrk>几乎空了。')
    units = [
        unit("a", PAIRS[:3]),
        unit("b", [UNRELATED]),
        unit("c", [PAIRS[4]], ' translate="no"'),
        unit("d", [revised]),
        unit("e", [WRONG_NUMBER]),
        unit("f", PAIRS[6:8]),
    ]
    return (
        '<?xml version="1.0" encoding="utf-8"?>\n<xliff version="1.2" '
        'xmlns="urn:oasis:names:tc:xliff:document:1.2" xmlns:sdl="http://sdl.com/FileTypes/SdlXliff/1.0">\n'
        '<file original="bakery.docx" datatype="x-sdlfilterframework2" source-language="en-US" '
        f'target-language="zh-CN"><body>\n{lines(units)}</body></file></xliff>\n'
    )


def workbook():
    """The second sheet has no header. The third has one, so its rows move if the second is counted."""
    book, header = openpyxl.Workbook(), ("English", "Chinese")
    book.remove(book.active)
    for rows in ([header, *PAIRS[:3], UNRELATED], PAIRS[4:7], [header, WRONG_NUMBER, *PAIRS[8:10]]):
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(content := io.BytesIO())
    return content.getvalue()


def write_parent(folder):
    """A tiny Marian model that knows PETS by heart."""
    import torch
    from transformers import MarianConfig, MarianMTModel, MarianTokenizer

    folder.mkdir()
    sources, targets = map(list, zip(*PETS, strict=True))
    pieces = ["</s>", "<unk>"]
    for name, texts in (("source.spm", sources), ("target.spm", targets)):
        proto = io.BytesIO()
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter(texts), model_writer=proto, vocab_size=40, hard_vocab_limit=False,
            character_coverage=1.0, bos_id=-1, eos_id=-1, minloglevel=2, normalization_rule_name="identity",
        )  # fmt: skip
        (folder / name).write_bytes(proto.getvalue())
        tokenizer = sentencepiece.SentencePieceProcessor(model_proto=proto.getvalue())
        pieces += map(tokenizer.id_to_piece, range(len(tokenizer)))
    vocabulary = {piece: index for index, piece in enumerate(dict.fromkeys([*pieces, "<pad>"]))}
    (folder / "vocab.json").write_text(json.dumps(vocabulary))
    (folder / "tokenizer_config.json").write_text(json.dumps({"source_lang": "eng", "target_lang": "zho"}))
    pad = vocabulary["<pad>"]
    config = MarianConfig(
        vocab_size=pad + 1, d_model=16, encoder_layers=1, decoder_layers=1, encoder_ffn_dim=16,
        decoder_ffn_dim=16, encoder_attention_heads=2, decoder_attention_heads=2, max_position_embeddings=256,
        activation_function="swish", scale_embedding=True, dropout=0.0, pad_token_id=pad,
        decoder_start_token_id=pad, eos_token_id=0, forced_eos_token_id=0, architectures=["MarianMTModel"],
    )  # fmt: skip
    torch.manual_seed(0)
    torch.set_num_threads(1)
    model = MarianMTModel(config)
    batch = MarianTokenizer.from_pretrained(folder)(
        sources, text_target=targets, padding=True, return_tensors="pt"
    )
    batch["labels"][batch["labels"] == pad] = -100
    optimizer = torch.optim.Adam(model.parameters(), lr=0.01)
    for _ in range(500):
        optimizer.zero_grad()
        model(**batch).loss.backward()
        optimizer.step()
        model.get_input_embeddings().weight.data[pad] = 0  # Marian's decoder starts from a zero vector
    config.save_pretrained(folder)
    torch.save(model.state_dict(), folder / "pytorch_model.bin")


def aligner(line):
    return subprocess.run([ALIGNER, *line.split()], check=True, stdout=subprocess.PIPE, text=True).stdout


def write_users_files():
    """The documents, and the weights and settings that the user keeps beside the home folder."""
    sources, targets = map(list, zip(*PAIRS, strict=True))
    Path("files").mkdir()
    Path("files/bakery.en").write_text(lines([*sources[:9], UNRELATED[0], *sources[9:]]))
    Path("files/bakery.zh").write_text(lines(targets).replace("烤炉，", "烤炉。\n"))
    Path("gold").mkdir()
    for start in range(0, 10, 2):
        Path(f"gold/{start}.en").write_text(lines(sources[start : start + 8]))
        Path(f"gold/{start}.zh").write_text(lines(targets[start : start + 8]))
        Path(f"gold/{start}.gold").write_text(lines(f"[{n}]:[{n}]" for n in range(8)))
    good = [(*pair, "good") for pair in PAIRS]
    bad = [(source, targets[n - 1], "bad") for n, source in enumerate(sources)]
    Path("files/labelled.tsv").write_text(tsv([("en", "zh", "label"), *good, *bad]))
    aligner(f"fit gold {LANGUAGES} -o files/house.npz")
    aligner("calibrate files/labelled.tsv --weights bleu=0.5 --rule numbers=false -o files/settings.json")


@contextmanager
def serving(*, worker):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    variables = os.environ | {"ALIGNER_WORKER": str(worker), "ALIGNER_JOB_NICENESS": "0"}
    server = subprocess.Popen([ALIGNER, "serve", "--port", str(port)], env=variables)
    try:
        with httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=600, trust_env=False) as http:
            while server.poll() is None:
                with suppress(httpx.TransportError):
                    http.get("/health")
                    break
                time.sleep(0.1)
            yield http
    finally:
        server.terminate()
        server.wait()


def submit(http, kind, files, dev=(), **options):
    uploads = [("files", item) for item in files.items()] + [("dev", item) for item in dev]
    reply = http.post("/jobs", data={"kind": kind, "options": json.dumps(options)}, files=uploads)
    return reply.raise_for_status().json()["id"]


def run_jobs(http):
    documents = {f"bakery.{lang}.txt": Path(f"files/bakery.{lang}").read_text() for lang in ("en", "zh")}
    comparable = {
        "news.en.txt": " ".join(source for source, _ in [*PAIRS[:10], UNRELATED]),
        "news.zh.txt": "".join(target for _, target in reversed(PAIRS[3:])),
    }
    pairs = [*PAIRS[:4], UNRELATED, WRONG_NUMBER, PAIRS[0], *PAIRS[4:8]]
    rows = [("id", "en", "zh", "shop"), *((f"p{n}", *pair, "north") for n, pair in enumerate(pairs))]
    rows.insert(3, ["a row that holds no pair"])
    training = {"name": "pets", "base": "parent", "steps": 2, "promote": True, **EN_ZH}
    jobs = {
        "align": submit(http, "align", documents, lines=True, threshold=0.85, **EN_ZH),
        "mine": submit(http, "mine", comparable),
        "tsv": submit(
            http, "filter", {"shop.tsv": tsv(rows)}, weights={"bleu": 0.6}, rules={"numbers": True}
        ),
        "trados": submit(http, "filter", {"bakery.docx.sdlxliff": trados()}),
        "xlsx": submit(http, "filter", {"sheets.xlsx": workbook()}),
        "finetune": submit(
            http, "finetune", {"pets.tsv": tsv(PETS[1:])}, [("dev.tsv", tsv(PETS[:1]))], **training
        ),
        "failed": submit(http, "filter", {"cut-off.tmx": '<tmx version="1.4"><body><tu>'}),
    }
    for name, job in jobs.items():
        while (view := http.get(f"/jobs/{job}").json())["status"] in ("queued", "running"):
            time.sleep(0.2)
        assert view["status"] == ("failed" if name == "failed" else "done"), view
    return jobs


def review(http, job):
    """Edits as the page sends them: a confirmation, a correction, a split sentence and a merge."""

    def edit(start, count, *new):
        splices = [{"start": start, "count": count, "rows": [row | {"settled": False} for row in new]}]
        revision = http.get(path).json()["revision"]
        http.post(f"{path}/edits", json={"revision": revision, "splices": splices}).raise_for_status()

    def edited(source, target):
        return {"source": source, "target": target, "status": "edited", "confidence": None, "scores": None}

    path = f"/jobs/{job}/review"
    rows = http.get(path).json()["rows"]
    edit(6, 2, edited(*(rows[6][side] + rows[7][side] for side in ("source", "target"))))
    edit(4, 1, edited(rows[4]["source"], [rows[4]["target"][0] | {"text": "孩子们上学途中会在橱窗前停下。"}]))
    halves = zip(
        ["My aunt lights the oven,", "and my uncle weighs the flour."], rows[1]["target"], strict=True
    )
    edit(1, 1, *(edited([{"id": 1, "text": half}], [target]) for half, target in halves))
    edit(0, 1, rows[0] | {"status": "confirmed"})


def fill_memories(http, jobs):
    for name, lang, pairs in IMPORTS:
        body = {"pairs": [{"source": source, "target": target} for source, target in pairs]}
        body |= {"source_lang": "en", "target_lang": lang}
        http.post(f"/memories/{name}/pairs", json=body).raise_for_status()
    http.post("/memories/bakery/job", json={"job": jobs["tsv"]}).raise_for_status()


def questions(jobs):
    """By topic, each request's path, with its body if it is a POST."""
    links = ["", "/review", "/download", "/download?format=tsv&accepted_only=true&min_confidence=0.9"]
    links += [f"/download?format={name}" for name in ("json", "jsonl", "links", "xliff", "xlsx", "zip")]
    verdicts = ["", "/report", "/report?threshold=1.25", "/download", "/download?part=rejected"]
    verdicts += ["/download?part=all&format=jsonl", "/download?format=tsv&threshold=1.25"]
    paths = {"align": links, "mine": links, "tsv": verdicts, "trados": verdicts, "xlsx": verdicts}
    paths["finetune"] = ["", "/download"]
    asked = {
        name: [(f"/jobs/{job}{end}", None) for end in paths.get(name, [""])] for name, job in jobs.items()
    }
    asked["list"] = [("/jobs", None)]
    searches = [
        ("Lock the door.", "en", "fr-FR", "paris"),
        ("Lock the red door.", "en", "fr", True),
        ("Send me an email.", "en", "fr", True),
        ("Send me an email.", "en", "fr-CA", "quebec"),
        ("Envoyez-moi un mail.", "fr", "en", "paris"),
        ("Have a good weekend.", "en", "fr", "mixed"),
        ("Park here.", "en", "fr-FR", "mixed"),
        ("I am shopping.", "en", "fr-CA", "mixed"),
        ("面包店在日出后开门。", "zh", "en", True),
    ]
    asked["memories"] = [("/memories", None)]
    for name, format in product(["paris", "quebec", "mixed", "bakery"], ["tmx", "tsv"]):
        asked["memories"].append((f"/memories/{name}/download?format={format}", None))
    for text, source, target, memory in searches:
        body = {"text": text, "source_lang": source, "target_lang": target, "memory": memory}
        asked["memories"].append(("/memories/search", body))
    asked["model"] = [("/translate", {"text": [PETS[0][0], PETS[4][0], PAIRS[0][0]], **EN_ZH})]
    return asked


def answer(http, path, body):
    reply = (http.post(path, json=body) if body else http.get(path)).raise_for_status()
    is_zip = reply.content.startswith(b"PK")
    content = {"base64": base64.b64encode(reply.content).decode()} if is_zip else {"text": reply.text}
    headers = {
        name: reply.headers.get(name) for name in ("content-type", "content-disposition", "x-left-out")
    }
    return {"path": path, "body": body, "headers": headers, **content}


def anonymous(entry):
    entry.uid, entry.gid, entry.uname, entry.gname = 0, 0, "", ""
    return None if Path(entry.name).name == "log" else entry


def make(archive):
    os.environ.update(ALIGNER_HOME=str(Path("home").resolve()), ALIGNER_THREADS="1", HF_HUB_OFFLINE="1")
    write_users_files()
    write_parent(Path("marian"))
    Path("pets.tsv").write_text(tsv(PETS))
    # A job takes only a model's name as its base, so the parent is installed for as long as the job needs it.
    aligner(f"finetune pets.tsv --base ./marian --name parent --steps 1 {LANGUAGES}")
    with serving(worker=True) as http:
        jobs = run_jobs(http)
        review(http, jobs["align"])
        fill_memories(http, jobs)
    aligner("models remove parent")
    with serving(worker=False) as http:
        corpus = {"later.tsv": tsv([*PAIRS[10:13], WRONG_NUMBER])}
        jobs |= {
            name: submit(http, "filter", corpus, threshold=0.8, **EN_ZH) for name in ("cancelled", "queued")
        }
        http.post(f"/jobs/{jobs['cancelled']}/cancel").raise_for_status()
        replies = {topic: [answer(http, *each) for each in asked] for topic, asked in questions(jobs).items()}
    aligner("align files/bakery.en files/bakery.zh --lines --fitted files/house.npz -o fitted.json")
    aligner("filter files/labelled.tsv --settings files/settings.json --all -o judged.jsonl")
    expected = {
        "jobs": jobs,
        "replies": replies,
        "fitted": json.loads(Path("fitted.json").read_text()),
        "calibrated": [json.loads(line) for line in Path("judged.jsonl").read_text().splitlines()],
    }
    Path("expected.json").write_text(json.dumps(expected, ensure_ascii=False, indent=1))
    with tarfile.open(archive, "w:xz") as packed:
        for name in ("home", "files", "expected.json"):
            packed.add(name, filter=anonymous)


if __name__ == "__main__":
    destination = Path(sys.argv[1]).resolve()
    with TemporaryDirectory() as scratch, chdir(scratch):
        make(destination)
