import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_coherence.assessment.endings import Evidence, cut_off, open_ending
from spacy_coherence.assessment.reader.calibration import Verdict
from spacy_coherence.syntax.layout import find_blocks

CAPITAL = "The capital of Australia is Canberra. It was chosen in 1908."
STEPS = "\n\n1. Fly to Sydney.\n2. Take the train south.\n"
SIGHTS = "\n\n- The gallery\n- The lake\n"
TABLE = "\n\n| City | State |\n|---|---|\n| Perth | WA |\n"


def ending(text):
    return open_ending(text, find_blocks(text))


@pytest.mark.parametrize(
    ("rest", "place"),
    [
        (" It was later expanded by the", "a sentence"),
        (" It has several museums (", "a sentence"),
        (" It has several museums (most of them free", "a sentence"),
        (" It has several museums, e.g.", "a sentence"),
        (" The main sights are these:", "a sentence"),
        (" It is a well-", "a sentence"),
        (" It is **very small", "a sentence"),
        (" However", "a sentence"),
        ("\n\nThe", "a sentence"),
        ("\n\nIn Australia", "a sentence"),
        (SIGHTS + "- The memorial and", "a sentence"),
        (STEPS + "3.", "a list"),
        (STEPS + "3. **", "a list"),
        (SIGHTS + "-", "a list"),
        (TABLE + "| Sydney | N", "a table"),
        ("\n\n```python\nprint(capital)", "a block of code"),
        ("\n\nTry this:\n\n```", "a block of code"),
    ],
)
def test_plain_cuts(rest, place):
    found = ending(CAPITAL + rest + "\n")
    assert (found.evidence, found.place, found.end) == (Evidence.PLAIN, place, len(CAPITAL + rest))


@pytest.mark.parametrize(
    "rest",
    [
        "",
        ' They call it "the bush capital."',
        " It is small.[1][2]",
        " **It is small.**",
        " It is small…",
        " Go and see it 🙂",
        " Go and see it :)",
        " #travel #Canberra",
        " See https://example.org/canberra",
        " Hope this helps",
        "\n\nThank you",
        "\n\nBest regards,",
        "\n\nSincerely,\nAna Ruiz",
        "\n\nsincerly,\n\nyour student",
        "\n\nBest,\n[Your Name]",
        "\n\nAna Ruiz",
        "\n\nThe End",
        "\n\n## Further reading",
        "\n\n## In short",
        "\n\n**In short: Canberra**",
        "\n\n---",
        "\n\nIts population in thousands is\n\n450.",
        TABLE,
        "\n\n```python\nprint(capital)\n```",
        "\n\n```python\nprint(capital)\n\nThis prints the name of the city on the screen.",
    ],
)
def test_closed_endings(rest):
    assert ending(CAPITAL + rest) is None


@pytest.mark.parametrize(
    ("text", "evidence"),
    [
        (CAPITAL + " Since it lies inland,", Evidence.COMMA),
        (CAPITAL + " It was later expanded", Evidence.UNUSUAL),
        (CAPITAL + "\n\nIt was later expanded", Evidence.UNUSUAL),
        (CAPITAL + SIGHTS + "\nBoth of these are well worth", Evidence.UNUSUAL),
        (CAPITAL + STEPS + "3. Change at", Evidence.UNUSUAL),
        (CAPITAL + SIGHTS + "- The memorial", Evidence.USUAL),
        (CAPITAL + "\n\nThe answer is 1908", Evidence.USUAL),
        ("The capital is Canberra", Evidence.USUAL),
        (CAPITAL + "\n\nLeaves drift down\nA cold wind combs the lake\nGeese head south", Evidence.USUAL),
    ],
)  # fmt: skip
def test_open_endings(text, evidence):
    assert ending(text).evidence == evidence


def chance(text, cut_off_chance, language=0.9):
    verdict = Verdict(0.9, language, cut_off_chance, *[np.zeros(1)] * 6)
    return cut_off(text, ending(text), verdict).confidence


def test_the_reader_decides_what_the_words_leave_open():
    assert chance(CAPITAL + " It was later expanded", 0.8) == pytest.approx(0.8)
    assert chance(CAPITAL + SIGHTS + "- The memorial", 0.8) == pytest.approx(0.108, abs=1e-3)
    assert chance(CAPITAL + " It was expanded by the", 0.01) > 0.9
    comma = CAPITAL + " i like it alot,"
    assert chance(comma, 0.99, language=0.3) < 0.5 < chance(comma, 0.01, language=0.9)


@given(st.text("aA .,!\n\r\f-|`1#*(", max_size=60))
def test_an_ending_lies_at_the_end_of_any_text(text):
    found = ending(text)
    assert found is None or 0 <= found.start < found.end == len(text.rstrip())
