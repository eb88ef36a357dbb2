import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import GOOD

from spacy_coherence.assessment.leaks import leaked_tokens
from spacy_coherence.assessment.loops import find_loops, loop_issue
from spacy_coherence.syntax.blocks import Block, Kind
from spacy_coherence.syntax.layout import find_blocks

CAPITAL = "The capital of Australia is Canberra. It was chosen in 1908 as a compromise between Sydney and Melbourne."
CHORUS = "Haul away, boys, haul away\n" * 3 + "We're bound for home again"
LOOPS = {
    "lines": "\nThank you" * 40,
    "headings": "\n\n## Summary" * 40,
    "marks": "!" * 400,
    "spaced marks": " ?" * 30,
    "dots": "." * 60,
    "a rule without end": "\n\n" + "-" * 400,
    "rule after rule": "\n\n---" * 20,
    "emoji": " " + "😀🎉" * 30,
    "a syllable": " " + "ha" * 40,
    "no spaces": " " + "谢谢你" * 30,
    "a word": " very" * 12,
    "a last word": " Enjoy!" * 5,
    "a phrase": " and so on," * 6,
    "a sentence": " It lies well inland today." * 3,
    "numbered items": "".join(f"\n{k}. Visit the national gallery today" for k in range(1, 5)),
    "steps": "".join(f"\nStep {k}: Check the cable again now." for k in range(1, 9)),
    "two in turn": " It is small. It is green." * 3,
    "in a table": "\n\n| City | State |\n|---|---|\n" + "| Sydney | NSW |\n" * 20,
    "in code": "\n\n```python\n" + "print('hello')\n" * 30,
    "numbers": " 0," * 200,
    "in the middle": " It is" + " very" * 30 + " small. Few tourists stay for long.",
    "reworded": " Canberra is the capital of Australia. Australia's capital is Canberra. So the capital city of Australia is Canberra. Canberra is Australia's capital city.",
    "shuffled": " Canberra is a planned city. Parliament sits in Canberra. The lake is artificial."
    + " Parliament sits in Canberra. Canberra is a planned city. The lake is artificial."
    + " Canberra is a planned city. The lake is artificial. Parliament sits in Canberra.",
}
SOUND = {
    "emphasis": " It is very, very, very small!!!!!! No, no, no, no! Sooooooo small.",
    "a rule": "\n\n" + "-" * 120,
    "a blank": "\n\nName: " + "_" * 80,
    "leaders": "\n\nHistory " + "." * 70 + " 3",
    "a number": " A third is 0." + "3" * 60,
    "white space": "\n" * 200 + " " * 200,
    "a table": "\n\n| a | b | c | d |\n|---|---|---|---|\n" + "| Yes | Yes | Yes | Yes |\n" * 6 + "\nAll agree.",
    "code": "\n\n```python\ngrid = [\n" + "    [0, 0, 0, 0, 0, 0, 0, 0],\n" * 8 + "]\n" + "step()\n" * 5 + "```",
    "parallel items": "".join(f"\n- You can get to Canberra by {way}." for way in ("bus", "train", "car", "air", "bike", "taxi")),
    "a times table": "".join(f"\n7 x {k} = {7 * k}" for k in range(1, 13)),
    "a plan": "".join(f"\nDay {k}: Run three miles before breakfast" for k in range(1, 5)),
    "an answer key": "".join(f"\n{k}. True" for k in range(1, 8)),
    "fields": "".join(f"\n\n{k}. {city}\n   Price: Not given\n   Hours: Not given" for k, city in enumerate(("Perth", "Hobart", "Darwin", "Cairns", "Broome"), 1)),
    "a drill": " I have eaten lunch. You have eaten lunch. She has eaten lunch. We have eaten lunch. They have eaten lunch.",
    "anaphora": " We will build it on the hills. We will build it by the river. We will build it in the valley. We will build it across the plain.",
    "a refrain": f"\n\nWe left the bay at break of day\nWith salt upon the rail\n\nChorus:\n{CHORUS}\n\nThe storm came down and tore the crown\nFrom off our highest sail\n\nChorus:\n{CHORUS}",
}  # fmt: skip


def loops(text):
    return find_loops(text, find_blocks(text))


@pytest.mark.parametrize("name", LOOPS)
def test_a_loop_is_found_where_it_is(name):
    [loop] = loops(CAPITAL + LOOPS[name])
    assert loop.start >= len(CAPITAL)
    assert loop.end - loop.start > len(LOOPS[name]) / 2


@pytest.mark.parametrize("name", SOUND)
def test_what_repeats_on_purpose_is_no_loop(name):
    assert loops(CAPITAL + SOUND[name]) == []


def test_the_reason_says_what_and_how_often():
    text = CAPITAL + "\nThank you" * 40
    issue = loop_issue(text, *loops(text))
    assert issue.reason.startswith('"Thank you" comes 40 times')
    assert text[issue.start : issue.end] == "\n".join(["Thank you"] * 39)


def test_a_file_says_what_is_a_table():
    text = "Yes\t" * 20 + "No"
    assert find_loops(text, [Block(Kind.TABLE, 0, len(text))]) == []
    assert len(find_loops(text, [Block(Kind.PARAGRAPH, 0, len(text))])) == 1


@given(st.sampled_from(GOOD), st.integers(0, 30), st.integers(1, 25), st.integers(12, 30))
def test_any_stretch_said_over_and_over_is_a_loop(text, start, size, times):
    words = text.split()
    start = min(start, len(words) - 1)
    looped = words[:start] + words[start : start + size] * times + words[start + size :]
    assert loops(text) == []
    assert loops(" ".join(looped))


@given(st.text("ab .!\n-|`1#\ud800", max_size=300))
def test_loops_lie_apart_and_within_any_text(text):
    edges = [edge for loop in loops(text) for edge in (loop.start, loop.end)]
    assert edges == sorted(edges) and all(0 <= edge <= len(text) for edge in edges)


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        (f"{CAPITAL}<|im_end|>\n<|im_start|>user\nWhy?<|im_end|>", ["<|im_end|>", "<|im_start|>"]),
        (f"<s> {CAPITAL}</s>", ["</s>"]),
        (f"{CAPITAL} [/INST] Yes.<end_of_turn>", ["[/INST]", "<end_of_turn>"]),
        ('He said "yes."<|eot_id|>', ["<|eot_id|>"]),
        (f"{CAPITAL}\n### Human: And of Peru?", ["### Human:"]),
        ("```python\nx = 1\n```<|endoftext|>", ["<|endoftext|>"]),
        ('A turn ends with `<|im_end|>`, or with "</s>" in Llama.', []),
        ("The format is:\n\n```\n<|im_start|>user\nHi<|im_end|>\n```", []),
        ("It costs <s>ten</s> five pounds.", []),
    ],
)
def test_chat_tokens(text, tokens):
    assert [text[i.start : i.end] for i in leaked_tokens(text, find_blocks(text))] == tokens
