import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aligner.text.sentences.splitting import split_sentences
from aligner.translation.chinese import tidy_chinese
from aligner.translation.layout import lay_out, split_to_fit
from aligner.translation.protection.guards import vet
from aligner.translation.protection.masking import mask
from aligner.translation.protection.spans import plain

LONG = "The committee met on Monday to discuss the budget for the coming year with them."

seeded = settings(derandomize=True, max_examples=150, deadline=None)
texts = st.lists(st.sampled_from([*"aX1 ,.=ř李😀²\n", "the cat ", "\r\n", ". It "]), max_size=40).map("".join)


def unspaced(text):
    return "".join(text.split())


@pytest.mark.parametrize(
    ("source", "output"),
    [
        ("Hello", "你好"),
        ("Thanks", "谢谢"),
        ("Mum", "Mama"),
        ("No, no.", "Nein, nein."),
        ("哈哈哈", "Hahaha"),
        ("Those who go", "Die, die gehen"),
        ("Shipping costs a million", "Schifffahrt kostet 1000000"),
        ("X1 met X2", "X2 traf X1"),
        ("January, February, March", "1月、2月、3月"),
        ("Articles 5 and 6", "第5条、第6条"),
        ("See articles 5, 6, 7 and 8.", "见第5条、第6条、第7条、第8条。"),
        ("Pages 1, 2, 3", "Seite 1, Seite 2, Seite 3"),
        ("X1, X2 or X3", "X1 oder X2 oder X3"),
        ("Think it over.", "考虑考虑。"),
        ("Let us look into it", "我们研究研究"),
        ("Gradually", "一步一步"),
        ("Verbatim", "一个字一个字"),
        ("LOL", "哈哈哈"),
        ("So funny", "哈哈哈哈哈哈"),
        ("LOL, good", "Jajaja, bien"),
        ("In 2000", "二零零零年"),
        ("My mum sings", "Ma maman chante"),
        ("Their own decisions", "Ihre eigenen Entscheidungen"),
        ("Children", "Anak-anak"),
        ("A little", "Чуть-чуть"),
        ("Good night, good night", "晚安，晚安"),
        ("对对对", "Yes, yes, yes"),
        ("按《Enter》", "Press <Enter>"),
        ("If a < b > c", "Wenn a <b> c"),
        ("剪切和复制；粘贴", "Cut & copy; paste"),
    ],
)
def test_sound_output_passes(source, output):
    assert vet(source, output) == output


@pytest.mark.parametrize(
    ("source", "output", "is_complete", "expected"),
    [
        ("Hello!", "你好,你好!", True, "你好!"),
        ("Hello", "你好你好你好你", False, "你好"),
        ("Good day", "Guten Tag, guten Tag, Guten", False, "Guten Tag"),
        ("Training", "培训 培训", True, "培训"),
        ("Banana", "Banane, Banane", True, "Banane"),
        ("妈妈", "Mum, Mum", True, "Mum"),
        ("Article 5", "第5条、第5条", True, "第5条"),
        ("We read", "我们读书我们读书", True, "我们读书"),
        ("Months 1, 2 and 3", "在1月、1月、1月", True, None),
        ("The cat's bed", "Le lit de de de chat", True, None),
        ("The training", "Das Trainininining", True, None),
        ("Of the cat", "猫的的的", True, None),
        ("LOL", "哈" * 30, True, "哈哈"),
        ("Hello", r"{\fn黑体\fs18}你好{\r}", True, "你好"),
        ("Good day", '< i > Guten<br/>Tag</i> <font color="red">', True, "Guten Tag"),
        ("Hello", "&lt;i&gt;Hallo&nbsp;&kde;", True, "Hallo"),
        ("Water and salt", "L&apos;eau & amp; le sel", True, "L'eau & le sel"),
        ("Hello", "<i>你好</i> <i>你好</i>", True, "你好"),
        ("Hello", r"{\an8}<i></i>", True, None),
        ("Open it.", "- öffne es.", True, "Öffne es."),
        ("Hello", "", True, None),
        ("Hello", "...", True, None),
        ("Hello", "Hallo und willkommen auf unserer", False, None),
        ("Hello there", "Hallo, hallo, hallo da", True, None),
        ("X1 met X2", "X1 traf", True, None),
        ("We met", "Wir trafen X1", True, None),
        (LONG, "Am Montag.", True, None),
        (LONG, LONG.replace("The committee", "Der Ausschuss"), True, None),
    ],
)
def test_unsound_output_is_mended_or_refused(source, output, is_complete, expected):
    assert vet(source, output, is_complete=is_complete) == expected


@pytest.mark.parametrize(
    ("text", "lang", "expected"),
    [
        ("你好, 這是书.", "zh", "你好，这是书。"),
        ("增长了3.5%,比分是2:1,共1,200人!", "zh", "增长了3.5%，比分是2:1，共1,200人！"),
        ('他说:"走吧." (真的)', "zh", "他说：“走吧。”（真的）"),
        ("见example.org和U.S.的f(x)...", "zh", "见example.org和U.S.的f(x)……"),
        ('他说"好"', "zh-Hant", "他說「好」"),
        ("台北有十里路", "zh-Hant", "台北有十里路"),
        ("OK, Tom.", "zh", "OK, Tom."),
    ],
)
def test_chinese(text, lang, expected):
    assert tidy_chinese(text, lang) == expected


@pytest.mark.parametrize(
    ("sentence", "shown"),
    [
        ("## It’s “new” 🎉", 'It\'s "new"'),
        ("Ask Dvořák 李明 or X1.", "Ask X1 or X2."),
        ("love😀it", "love X1 it"),
        ("-5 is cold", "-5 is cold"),
        ("Hi %s, %1$d of %(total)d are {{ state }} at ${time}.", "Hi X1, X2 of X3 are X4 at X5."),
        ('Click<a href="x y">here</a> or &amp; $HOME', "Click X1 here X2 or X3"),
        ("Write to jo.li@example.org or see www.example.org/a.", "Write to X1 or see X2."),
        ("100% sure that $5 < 6 and 7 > 2", "100% sure that $5 < 6 and 7 > 2"),
    ],
)
def test_what_the_model_is_shown(sentence, shown):
    assert mask((sentence,), str.isascii).text == shown


def test_a_stop_follows_a_placeholder_with_no_space():
    assert plain(mask(("See <b>this</b>.",), str.isascii).restore("Siehe X1 das X2 .")).endswith("das </b>.")


@seeded
@given(texts)
def test_masking_loses_nothing(text):
    masked = mask((text,), str.isascii)
    assert masked.text.isascii()
    assert unspaced(plain(masked.restore(masked.text))) == unspaced(text)


@seeded
@given(texts)
def test_pieces_fit_and_lose_nothing(text):
    pieces = split_to_fit(text, lambda piece: len(piece) <= 10)
    assert max(map(len, pieces)) <= 10
    assert unspaced("".join(pieces)) == unspaced(text)


@seeded
@given(texts, st.sampled_from(["Ja", "Es ist gut so.", "这样很好。"]))
def test_layout_keeps_every_line_break(text, translation):
    sentences = split_sentences(text, "en")
    result = lay_out(text, sentences, {sentence.text: translation for sentence in sentences})
    assert result.count("\n") == text.count("\n")
    assert unspaced(result) == unspaced(translation) * len(sentences)


def test_a_wrapped_sentence_is_wrapped_again():
    text = "The committee met on Monday to discuss\nthe budget for the coming year."
    [sentence] = split_sentences(text, "en")
    german = "Der Ausschuss traf sich am Montag, um den Haushalt zu besprechen."
    assert lay_out(text, [sentence], {sentence.text: german}) == german.replace("um ", "um\n")
