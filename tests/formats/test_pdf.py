import io
import textwrap

import fpdf
import pypdf
import pytest
import spacy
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
