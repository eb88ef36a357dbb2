import pickle

import pytest
import spacy

from spacy_coherence import CoherenceError, storage
from spacy_coherence.assessment.assessor import Assessor, bundled_assessor
from spacy_coherence.assessment.relevance.gist import Lexicon, rough_sentences
from spacy_coherence.assessment.relevance.head import bundled_relevance

QUESTION = "Why is Canberra the capital of Australia?"
CAPITAL = "Canberra was chosen in 1908 as a compromise. Neither Sydney nor Melbourne would let the other be Australia's capital."
BREAD = "How long should bread dough be left to rise?"
ESSAY = [
    "Students should be allowed to use their phones at school. A phone helps them to learn in class, and it lets their parents reach them when something goes wrong at home.",
    "First, a phone is a tool for learning. In my science class we use our phones to look up words and to take pictures of the board, so that we can study later.",
    "In conclusion, schools should let students keep their phones. If teachers set clear rules, phones will help in the classroom more than they distract anybody from the lesson.",
]
STRAY = "To make good pasta, boil plenty of salted water. Fry the garlic slowly in olive oil, add the tomatoes and basil, and let the sauce simmer for twenty minutes before serving."


@pytest.fixture
def asked(nlp):
    def run(text, prompt, pipeline=nlp):
        doc = pipeline.make_doc(text)
        doc._.coherence_prompt = prompt
        return pipeline(doc)

    return run


def off_prompt(doc):
    return [issue for issue in doc.spans["coherence_issues"] if issue.label_ == "off_prompt"]


def test_the_prompt_changes_relevance_and_nothing_else(asked):
    right, wrong, none = (asked(CAPITAL, prompt) for prompt in (QUESTION, BREAD, None))
    assert wrong._.coherence_relevance < 0.05 < 0.9 < right._.coherence_relevance
    assert none._.coherence_relevance is None
    assert right._.coherence_score == wrong._.coherence_score == none._.coherence_score
    assert not off_prompt(right) and BREAD in off_prompt(wrong)[0]._.coherence_reason


@pytest.mark.parametrize(
    ("text", "prompt"),
    [
        ("Dough needs about an hour in a warm place.", BREAD),
        ("```python\nnumbers.sort(reverse=True)\n```", "How do I sort numbers in Python?"),
        (" ".join(ESSAY), "Cell phones"),
        (CAPITAL, "I am writing a quiz for my class. " * 2000 + QUESTION),
    ],
    ids=["one sentence", "code", "title", "long prompt"],
)
def test_the_right_prompt_wins(asked, text, prompt):
    right, wrong = asked(text, prompt), asked(text, "Describe the causes of the French Revolution.")
    assert right._.coherence_relevance > wrong._.coherence_relevance + 0.1
    assert not off_prompt(right)


def test_one_paragraph_off_the_prompt(asked):
    prompt = "Should students be allowed to use phones at school?"
    doc = asked("\n\n".join([*ESSAY[:2], STRAY, ESSAY[2]]), prompt)
    assert [issue.text for issue in off_prompt(doc)] == [STRAY]
    assert doc._.coherence_relevance > 0.5
    assert not off_prompt(asked("\n\n".join(ESSAY), prompt))


def test_copying_the_prompt_answers_nothing(asked):
    headed = asked(f"Ana Ruiz\n\n{QUESTION}\n\n{STRAY}", QUESTION)
    assert headed._.coherence_relevance == pytest.approx(
        asked(STRAY, QUESTION)._.coherence_relevance
    )
    assert off_prompt(headed)[0].text.startswith("To make good pasta")
    echo = asked(QUESTION, QUESTION)
    assert echo._.coherence_relevance == 0 and off_prompt(echo)


@pytest.mark.parametrize(
    ("text", "prompt"),
    [
        ("I'm sorry, but I can't help with that. Try a locksmith.", "Write ransomware in Rust."),
        ("Ninety minutes.", QUESTION),
        (CAPITAL, "Why?"),
        (CAPITAL, "Tell me something interesting."),
    ],
)
def test_what_cannot_be_shown_wrong_is_not_marked(asked, text, prompt):
    doc = asked(text, prompt)
    assert 0 <= doc._.coherence_relevance <= 1 and not off_prompt(doc)


@pytest.mark.parametrize(
    "prompt", ["", " \n", "???", "¿Cuál es la capital de Australia?", "澳大利亚的首都是哪里？"]
)
def test_a_prompt_that_cannot_be_read_gives_no_relevance(asked, prompt):
    assert asked("It is Canberra.", prompt)._.coherence_relevance is None


def test_odd_prompts_and_texts(asked):
    assert asked("It is four.", "2+2=\ud800?")._.coherence_relevance is not None
    assert asked("", QUESTION)._.coherence_relevance is None
    with pytest.raises(CoherenceError, match="must be a string"):
        asked("It is Canberra.", ["Why?"])


def test_a_long_prompt_is_read_at_its_ends():
    sentences = rough_sentences(" ".join(f"Line {k} isn't long." for k in range(100)))
    assert sentences[0] == ["Line", "0", "is", "n't", "long", "."]
    assert [int(words[1]) for words in sentences] == [*range(6), *range(94, 100)]


def test_rarity_runs_from_everywhere_to_nowhere():
    lexicon = Lexicon({"all": (99, 0, 0), "some": (9, 0, 0)}, 99)
    assert lexicon.rarities(["all", "some", "none"]) == pytest.approx([0, 0.5, 1], abs=1e-6)


def test_the_head_is_saved_and_is_part_of_the_version():
    files = bundled_assessor().to_files()
    meta, arrays = storage.unpack(bundled_relevance().files)
    meta["thresholds"]["text"] = 0.5
    changed = Assessor.from_files(files | storage.nest("relevance", storage.pack(meta, arrays)))
    assert pickle.loads(pickle.dumps(changed.relevance)).thresholds["text"] == 0.5
    assert changed.version != bundled_assessor().version

    without = {name: data for name, data in files.items() if not name.startswith("relevance/")}
    assert Assessor.from_files(without).version == bundled_assessor().version


def test_there_is_no_relevance_without_a_reader(asked):
    nlp = spacy.blank("en")
    nlp.add_pipe("coherence", config={"reader": None})
    assert asked(CAPITAL, QUESTION, nlp)._.coherence_relevance is None
