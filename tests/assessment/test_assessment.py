import pytest
from samples import FERRY, GARDEN, GOOD, KITE, PARAGRAPHS, issues, sentences

CHAT = """Here are three ways to sleep better:

1. **Keep a schedule.** Go to bed at the same time every night, even at weekends.
2. **Avoid caffeine.** Coffee drunk after lunch can still keep you awake at midnight.
3. **Darken the room.** Thick curtains stop street lights from waking you early.

If these changes do not improve your sleep within a month, talk to your doctor."""


def found(doc, kind):
    return [(span.text, span._.coherence_reason) for span in issues(doc, kind)]


def score(nlp, text):
    return nlp(text)._.coherence_score


@pytest.mark.parametrize(
    "text", [KITE, "Omar found a wallet. The wallet was empty. He returned it.", *GOOD]
)
def test_the_original_beats_its_reversal(nlp, text):
    assert score(nlp, text) > score(nlp, " ".join(sentences(nlp(text))[::-1]))


@pytest.mark.parametrize(
    "sentence",
    ["The dog barked. ", "Regular exercise is good for the heart and the mind. ", "Go! "],
)
def test_one_sentence_repeated(nlp, sentence):
    doc = nlp(sentence * 10)
    assert len(issues(doc, "repetition")) == 9
    assert doc._.coherence_score < min(0.1, *(score(nlp, text) for text in GOOD))
    assert score(nlp, sentence.strip(".! ") + f" {sentence.strip('.! ').lower()}" * 70) < 0.1


@pytest.mark.parametrize(
    "text",
    [
        "Copper conducts heat. Owls hunt mice. Rent rose.",
        "A comet has a tail. My socks are wet. The senate voted on Friday. Bread needs yeast.",
    ],
)
def test_unrelated_sentences_rank_below_a_story(nlp, text):
    assert score(nlp, text) < score(nlp, KITE) - 0.2


@pytest.mark.parametrize("text", [*GOOD, PARAGRAPHS[7], PARAGRAPHS[11]])
def test_removing_full_stops_lowers_the_language_score(nlp, text):
    parts = sentences(nlp(text))
    for kept in (slice(None, None, 2), slice(1, None, 3), slice(1, None)):
        bare = " ".join(
            part if k in range(len(parts))[kept] else part[:-1] for k, part in enumerate(parts)
        )
        assert nlp(bare)._.coherence_language < nlp(text)._.coherence_language


@pytest.mark.parametrize("text", [GARDEN, CHAT, *GOOD])
def test_clean_text_is_left_alone(nlp, pipe, text):
    doc = nlp(text)
    assert found(doc, None) == []
    assert pipe.reorder(doc) == list(range(len(sentences(doc))))


def test_reorder_mends_reversed_stories(nlp, pipe):
    found = [pipe.reorder(nlp(" ".join(sentences(nlp(text))[::-1]))) for text in GOOD]
    assert sum(order[0] == len(order) - 1 for order in found) > len(GOOD) / 2
    assert [5, 4, 3, 2, 1, 0] in found


def test_off_topic(nlp):
    stranger = "The central bank raised interest rates by half a point."
    doc = nlp(FERRY.replace("The ferry finally", f"{stranger} The ferry finally"))
    assert [text for text, _ in found(doc, "off_topic")] == [stranger]
    assert (
        min(doc.spans["coherence_sents"], key=lambda span: span._.coherence_score).text == stranger
    )


def test_a_topic_jump_unless_it_is_announced(nlp):
    assert [
        text[:10] for text, _ in found(nlp(f"{PARAGRAPHS[0]} {PARAGRAPHS[3]}"), "topic_jump")
    ] == ["Bees visit"]
    assert not found(nlp(f"{PARAGRAPHS[0]}\n\nSecondly, b{PARAGRAPHS[3][1:]}"), "topic_jump")


def test_a_misplaced_sentence_gets_a_better_place(nlp, pipe):
    first, *rest = sentences(nlp(FERRY))
    assert pipe.better_move(nlp(" ".join([*rest[:4], first, *rest[4:]]))) == (4, 0)
    assert [pipe.better_move(nlp(text)) for text in (FERRY, GARDEN, "Hello")] == [None] * 3


@pytest.mark.parametrize(
    ("text", "kind", "words"),
    [
        (
            "The bridge was closed for repairs. He said that the detour was long.",
            "unclear_pronoun",
            ["He"],
        ),
        ("The mayor closed the bridge. He said that the detour was long.", "unclear_pronoun", []),
        ("The boy closed the gate. She was cross.", "unclear_pronoun", ["She"]),
        ("It is clear that rain helps. Farmers say that they need it.", "unclear_pronoun", []),
        (
            "These results surprised everyone. The trial ended early.",
            "unintroduced_reference",
            ["These results"],
        ),
        ("This essay is about rain. Rain feeds the rivers.", "unintroduced_reference", []),
        (
            "The kite tore on a fence. Ida had bought a kite that day.",
            "unintroduced_reference",
            ["The kite"],
        ),
        ("However, the bridge was closed. We took the ferry.", "faulty_transition", ["However"]),
        (
            "Dogs are good pets. Secondly, dogs guard the house. Firstly, dogs are loyal.",
            "faulty_transition",
            ["Secondly"],
        ),
    ],
)
def test_references_and_transitions(nlp, text, kind, words):
    assert [text for text, _ in found(nlp(text), kind)] == words


def test_a_run_on_says_where_to_stop(nlp):
    [(_, reason)] = found(nlp(FERRY.replace("noon. While", "noon While")), "run_on")
    assert '"While we waited"' in reason


def test_an_overlong_sentence_is_split_between_clauses_near_its_middle(nlp):
    first = (
        "Our class walked down to the harbour early on Monday morning with two teachers and "
        "three parents to watch the fishing boats come in with their catch of crabs and mackerel,"
    )
    second = (
        "but the wind had kept every boat in port since the night before the storm warning and "
        "had left the whole fish market empty except for a few gulls and one very old cat."
    )
    [(_, reason)] = found(nlp(f"{first} {second}"), "run_on")
    assert 'perhaps before "but the wind"' in reason


def test_a_restated_thesis_is_not_repetition(nlp):
    thesis = "I believe the school should turn that ground into a vegetable garden."
    assert not found(nlp(f"{GARDEN}\nIn conclusion, {thesis}"), "repetition")
    [(_, reason)] = found(nlp(GARDEN.replace(thesis, f"{thesis} {thesis}")), "repetition")
    assert "sentence 2" in reason


def test_two_issues_may_share_a_span(nlp):
    doc = nlp(("and then they ran " * 20 + ". ") * 2)
    assert (
        len(
            {
                span._.coherence_reason
                for span in issues(doc)
                if span.text == sentences(doc)[1] and span.start
            }
        )
        == 2
    )


def test_a_reason_quotes_the_writers_own_characters(nlp):
    said = "i dont  think we cant win"
    doc = nlp(f"Our team is strong this year. {said}. We train daily. {said}.")
    [issue] = issues(doc, "repetition")
    assert issue._.coherence_reason.startswith(
        '"i dont think we cant win" says again what sentence 2'
    )
    assert issue._.coherence_related.text == f"{said}." and issue._.coherence_confidence > 0.9
