import io
import textwrap

import fpdf
import pypdf
import pytest
import spacy
from PIL import Image, ImageDraw
from samples import GARDEN

from spacy_coherence.errors import CoherenceError
from spacy_coherence.formats.documents import read_document
from spacy_coherence.formats.documents.pdf import lines
from spacy_coherence.syntax.sentences import find_sentences

BLANK = spacy.blank("en")
PARAGRAPHS = GARDEN.strip().split("\n\n")[1:]
MLA = ["Ann Lee", "Mrs. Shaw", "English 9", "4 May 2024"]


class Paper(fpdf.FPDF):
    """Short pages, so that sentences run from one to the next."""

    def __init__(self, head=""):
        super().__init__(unit="pt", format=(612, 420))
        self.head = head
        self.set_margins(72, 20)
        self.set_auto_page_break(True, 72)
        self.set_font("Times", size=12)
        self.add_page()

    def header(self):
        self.cell(0, 14, self.head.format(self.page_no()), align="R")
        self.set_xy(72, 60)

    def lines(self, text, height=14, **options):
        self.multi_cell(0, height, text, new_x="LMARGIN", new_y="NEXT", **{"align": "L", **options})

    def read(self):
        return read_document(bytes(self.output()), ".pdf")


def placed(text, blocks=None):
    return [(s.paragraph, s.words) for s in find_sentences(BLANK(text), blocks)]


def kinds(document):
    return [(kind, document.text[start:end]) for kind, start, end in document.blocks]


@pytest.mark.parametrize("head", ["Lee {}", "{}", "Page {} of 9", "This essay is my own work."])
@pytest.mark.parametrize(
    ("height", "indent", "gap", "align"), [(28, " " * 10, 0, "L"), (15, "", 10, "J")]
)
def test_an_essay_with_a_header_and_a_running_head(head, height, indent, gap, align):
    paper = Paper(head)
    paper.lines("\n".join(MLA), height)
    paper.lines("Why we need a garden", height, align="C")
    for paragraph in PARAGRAPHS:
        paper.lines(indent + paragraph, height, align=align)
        paper.ln(gap)
    paper.lines("Works Cited", height, align="C")
    paper.lines("Lee, Ann. Beans. Leeds, 1990.", height)
    assert paper.page_no() > 1
    assert placed(*paper.read()) == placed(GARDEN)


def test_two_columns():
    paper = Paper()
    paper.lines("A Garden for Our School", align="C")
    with paper.text_columns(ncols=2, text_align="J") as columns:
        for text in PARAGRAPHS:
            with columns.paragraph(bottom_margin=8) as paragraph:
                paragraph.write(text)
    assert placed(*paper.read()) == placed(GARDEN)


def test_two_columns_written_row_by_row():
    paper, wrapped = Paper(), textwrap.wrap(" ".join(PARAGRAPHS[:2]), 42)
    half = (len(wrapped) + 1) // 2
    for row in range(half):
        for x, line in zip((72, 320), wrapped[row::half], strict=False):
            paper.text(x, 80 + 14 * row, line)
    assert paper.read().text.split() == " ".join(wrapped).split()


def test_a_footnote_and_a_watermark_stay_out_of_a_sentence_that_runs_on():
    paper = Paper()
    paper.text(72, 300, "The road floods.")
    end = 72 + paper.get_string_width("The road floods.")
    with paper.local_context(font_size=8):
        paper.text(end, 296, "1")
        paper.text(72, 340, "1 I saw it from the bridge, and so did my")
        paper.text(72, 350, "brother.")
    paper.text(end + 8, 300, "The water then stays on the well-")
    with paper.rotation(45, 300, 300):
        paper.text(300, 300, "DRAFT")
    paper.add_page()
    paper.text(72, 80, "known road for weeks, and it keeps all the stu-")
    paper.text(72, 94, "dents at home.")
    assert kinds(paper.read()) == [
        (
            "paragraph",
            "The road floods.¹ The water then stays on the well-known road for weeks, and it keeps all the students at home.",
        ),
        ("note", "1 I saw it from the bridge, and so did my brother."),
    ]


def test_headings_lists_tables_and_code():
    paper = Paper()
    for size, heading in ((20, "1 The plan."), (15, "1.1 What it is.")):
        with paper.local_context(font_size=size):
            paper.lines(heading, 24)
    paper.lines(PARAGRAPHS[0])
    paper.lines("1. Dig the beds.\n2. Sow the beans.")
    with paper.table(
        [("Crop", "It grows fast."), ("Beans", "They need poles.")], first_row_as_headings=False
    ):
        pass
    with paper.local_context(font_family="Courier"):
        paper.lines("sow beans now.")
    assert kinds(paper.read()) == [
        ("heading", "1 The plan."),
        ("heading", "1.1 What it is."),
        ("paragraph", PARAGRAPHS[0]),
        ("item", "Dig the beds."),
        ("item", "Sow the beans."),
        ("table", "| Crop | It grows fast. |\n| Beans | They need poles. |"),
        ("code", "```\nsow beans now.\n```"),
    ]


def test_a_table_without_rules_whose_cells_wrap():
    paper = Paper()
    paper.lines(PARAGRAPHS[0])
    rows = [
        ("Crop", "Weeks", "What we saw"),
        (
            "Beans that climb up the fence by the gate",
            "9",
            "They grew fast, and they soon needed poles.",
        ),
        ("Peas", "12", "The birds ate most of them before they were ripe."),
    ]
    with paper.table(rows, borders_layout="NONE", text_align="LEFT", v_align="T", line_height=14):
        pass
    paper.lines("It worked.")
    found = kinds(paper.read())
    assert [text for kind, text in found if kind != "table"] == [PARAGRAPHS[0], "It worked."]


def test_a_box_stays_out_of_a_sentence_that_runs_on():
    paper = Paper()
    widths = [98, 62, 62, 98]
    words = " ".join(PARAGRAPHS[:2])
    for row, width in enumerate(widths):
        line = textwrap.wrap(words, width, break_on_hyphens=False)[0]
        words = words[len(line) + 1 :]
        paper.text(72, 200 + 14 * row, line)
    paper.text(400, 214, "Did you know? Beans")
    paper.text(400, 228, "can climb a wall.")
    paper.add_page()
    paper.lines(words)
    assert kinds(paper.read()) == [
        ("paragraph", " ".join(PARAGRAPHS[:2])),
        ("note", "Did you know? Beans can climb a wall."),
    ]


@pytest.mark.parametrize(("picture_x", "text_x"), [(300, 72), (72, 324)])
def test_text_that_flows_round_a_picture(picture_x, text_x):
    wrapped = [
        "Last summer I went to Rome with my family, and we stayed there for two weeks with my Aunt",
        "Maria and Uncle Tom. On Monday we met",
        "Luca and Sofia near the foot of the Spanish",
        "Steps, and then we all walked over to the",
        "Vatican, where we stood in the sun for three hours and waited to be let in to see the paintings",
        "on the ceiling.",
    ]
    paper = Paper()
    paper.image(Image.new("L", (9, 9)), picture_x, 108, 240, 36)
    for row, line in enumerate(wrapped):
        paper.text(text_x if 1 <= row <= 3 else 72, 95 + 17 * row, line)
    assert kinds(paper.read()) == [("paragraph", " ".join(wrapped))]


def test_a_picture_behind_the_text_narrows_no_line():
    paper = Paper()
    paper.image(Image.new("L", (9, 9), 240), 170, 40, 280, 280)
    paper.lines(f"{PARAGRAPHS[0]}\nWe need one.\n{PARAGRAPHS[1]}")
    assert ("paragraph", "We need one.") in kinds(paper.read())


def test_a_drop_capital_and_an_endnote():
    paper = Paper()
    paper.text(
        112,
        80,
        "ur road floods in the spring, and then the water stays on it for weeks and weeks and",
    )
    paper.text(
        112,
        94,
        "keeps all of the students at home, because the bus cannot get through it, and none of",
    )
    with paper.local_context(font_size=54):
        paper.text(72, 108, "O")
    paper.text(112, 108, "them can walk.")
    with paper.local_context(font_size=8):
        paper.text(112 + 1.5 * paper.get_string_width("them can walk."), 104, "ii")
    paper.text(196, 108, "We need a bridge.")
    with paper.local_context(font_size=8):
        paper.text(72, 146, "ii")
    paper.text(77, 150, "I saw it from the hill.")
    sentences = [words for _, words in placed(*paper.read())]
    assert [(words[0], words[-2]) for words in sentences] == [("Our", "walk"), ("We", "bridge")]


def with_picture(share, is_written_on=True):
    """Three pages with running heads, of which the second has only a picture."""
    sheet = Image.new("L", (612, 420), 235)
    if is_written_on:
        ImageDraw.Draw(sheet).text((72, 72), textwrap.fill(PARAGRAPHS[1], 80), 20)
    paper = Paper("Lee {}")
    paper.lines(PARAGRAPHS[0])
    paper.add_page()
    paper.image(sheet, 0, 0, 612 * share, 420)
    paper.add_page()
    paper.lines(PARAGRAPHS[2])
    return read_document(bytes(paper.output()), ".pdf", "lee.pdf").text


def test_a_scanned_page_among_typed_ones(caplog):
    with pytest.raises(CoherenceError, match="no text layer on page 2, "):
        with_picture(1)
    typed = f"{PARAGRAPHS[0]}\n\n{PARAGRAPHS[2]}"
    assert with_picture(1, is_written_on=False) == typed and not caplog.text
    assert with_picture(0.6) == typed
    assert "lee.pdf: passing over page 2, with pictures" in caplog.text


def test_a_page_that_was_turned():
    paper = Paper()
    paper.lines(PARAGRAPHS[0])
    writer = pypdf.PdfWriter(io.BytesIO(paper.output()))
    writer.pages[0].rotate(90).transfer_rotation_to_content()
    writer.write(file := io.BytesIO())
    assert read_document(file.getvalue(), ".pdf").text == PARAGRAPHS[0]


def test_a_pdf_that_cannot_be_read_says_why(monkeypatch):
    with pytest.raises(CoherenceError, match="no text layer"):
        Paper().read()
    locked = Paper()
    locked.set_encryption("owner", "user")
    with pytest.raises(CoherenceError, match="needs a password"):
        locked.read()
    monkeypatch.setattr(lines, "MAX_CHARACTERS", 3)
    with pytest.raises(CoherenceError, match="over 3 characters"):
        Paper("Lee 1").read()
    monkeypatch.setattr(lines, "MAX_PAGES", 0)
    with pytest.raises(CoherenceError, match="the limit is 0"):
        Paper().read()
