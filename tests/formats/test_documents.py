import io
import zipfile

import docx
import pytest
import spacy
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from spacy_coherence.errors import CoherenceError
from spacy_coherence.formats.documents import read_document
from spacy_coherence.syntax.sentences import find_sentences

BLANK = spacy.blank("en")
NAMESPACES = nsdecls("w", "m")
PROSE = "The river floods in the spring, and it covers the road."

# What each format's sample holds
EXPECTED = [
    ("heading", "The river is rising."),
    ("paragraph", "Łucja's fields¹ flood. They cover 5 m²."),
    ("heading", "Why does it matter?"),
    ("item", "The road shuts."),
    ("table", "| Plan | It is dear. |\n| Marsh | It is slow. |"),
    ("note", "The road is under water."),
    ("paragraph", "We must act."),
    ("paragraph", "We can."),
]


def blocks(data, ending):
    text, found = read_document(data, ending)
    alone = [(s.words, s.is_item) for s in find_sentences(BLANK(text))]
    assert [(s.words, s.is_item) for s in find_sentences(BLANK(text), found)] == alone
    return [(kind, text[start:end]) for kind, start, end in found]


def saved(word):
    word.save(file := io.BytesIO())
    return file.getvalue()


def zipped(members):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def append(paragraph, xml):
    paragraph._p.extend(parse_xml(f"<w:p {NAMESPACES}>{xml}</w:p>"))


def run(text):
    return f'<w:r><w:t xml:space="preserve">{text}</w:t></w:r>'


def word_sample():
    word = docx.Document()
    word.sections[0].header.paragraphs[0].text = "This is the running head."
    word.add_paragraph("The river is rising.", "Title")
    paragraph = word.add_paragraph("Łucja's fields")
    paragraph.add_run("1").font.superscript = True
    paragraph.add_run(" secretly").font.hidden = True
    append(paragraph, f"<w:ins>{run(' flood.')}</w:ins><w:moveFrom>{run(' Gone.')}</w:moveFrom>")
    append(
        paragraph,
        f"<w:sdt><w:sdtContent><w:hyperlink>{run(' They cover 5 m')}</w:hyperlink></w:sdtContent></w:sdt>",
    )
    paragraph.add_run("2").font.superscript = True
    paragraph.add_run(".")
    word.add_paragraph().add_run("Why does it matter?").bold = True
    word.add_paragraph("The road shuts.", "List Number")
    cells = word.add_table(2, 2)._cells
    for cell, text in zip(cells, ["Plan", "It is dear.", "Marsh", "It is slow."], strict=True):
        cell.text = text
    word.add_paragraph("The road is under water.", "Caption")
    word.add_paragraph("We must act.\nWe can.")
    return saved(word)


def test_docx():
    assert blocks(word_sample(), ".docx") == EXPECTED


def test_strict_docx():
    with zipfile.ZipFile(io.BytesIO(word_sample())) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    usual = b"schemas.openxmlformats.org/wordprocessingml/2006/main"
    strict = {
        name: xml.replace(usual, b"purl.oclc.org/ooxml/wordprocessingml/main")
        for name, xml in members.items()
    }
    assert blocks(zipped(strict), ".DOCX") == EXPECTED


def test_docx_footnotes_equations_boxes_and_drop_capitals():
    word = docx.Document()
    notes = f'<w:footnotes {NAMESPACES}><w:footnote w:id="7"><w:p>{run("I saw it.")}</w:p></w:footnote></w:footnotes>'
    part = Part(
        PackURI("/word/footnotes.xml"), "application/xml", notes.encode(), word.part.package
    )
    word.part.relate_to(part, RELATIONSHIP_TYPE.FOOTNOTES)
    fraction = "<m:oMath><m:f><m:num><m:r><m:t>a+1</m:t></m:r></m:num><m:den><m:r><m:t>2</m:t></m:r></m:den></m:f></m:oMath>"
    append(word.add_paragraph(), f'<w:pPr><w:framePr w:dropCap="drop"/></w:pPr>{run("T")}')
    append(
        word.add_paragraph(PROSE[1:]),
        f'<w:r><w:footnoteReference w:id="7"/></w:r>{run(" It is ")}{fraction}{run(" deep.")}'
        f"<w:r><w:pict><w:txbxContent><w:p>{run('Read on.')}</w:p></w:txbxContent></w:pict></w:r>",
    )
    append(word.add_paragraph(), f"<m:oMathPara>{fraction}</m:oMathPara>")
    assert blocks(saved(word), ".docx") == [
        ("paragraph", f"{PROSE}¹ It is (a+1)/2 deep."),
        ("note", "Read on."),
        ("code", "```\n(a+1)/2\n```"),
        ("note", "¹ I saw it."),
    ]


def test_an_essay_typed_in_a_worksheets_table_is_scored():
    word = docx.Document()
    word.add_paragraph("Homework Sheet")
    label, answer = word.add_table(1, 2).rows[0].cells
    label.text, answer.text = "Your Answer", PROSE
    assert blocks(saved(word), ".docx")[1:] == [("heading", "Your Answer"), ("paragraph", PROSE)]


@pytest.mark.parametrize("style", ["Heading 1", "Caption", "Normal"])
def test_an_essay_typed_all_in_bold_or_in_the_wrong_style_is_scored(style):
    word = docx.Document()
    for text in (PROSE, "Can we do a thing to stop it?"):
        word.add_paragraph(style=style).add_run(text).bold = True
    assert blocks(saved(word), ".docx") == [
        ("paragraph", PROSE),
        ("paragraph", "Can we do a thing to stop it?"),
    ]


def odt(body, manifest=""):
    names = " ".join(
        f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"'
        for n in ("office", "style", "text", "table", "fo")
    )
    styles = """<style:style style:name="Title"/><style:style style:name="Caption"/>
        <style:style style:name="P1" style:parent-style-name="Title"/>
        <style:style style:name="Up"><style:text-properties style:text-position="super 58%"/></style:style>"""
    content = f"<office:document-content {names}><office:automatic-styles>{styles}</office:automatic-styles><office:body><office:text>{body}</office:text></office:body></office:document-content>"
    return zipped(
        {"content.xml": content, "META-INF/manifest.xml": f"<manifest>{manifest}</manifest>"}
    )


def test_odt():
    rows = "".join(
        f"<table:table-row><table:table-cell><text:p>{a}</text:p></table:table-cell><table:table-cell><text:p>{b}</text:p></table:table-cell></table:table-row>"
        for a, b in (("Plan", "It is dear."), ("Marsh", "It is slow."))
    )
    body = f"""<text:tracked-changes><text:p>Gone.</text:p></text:tracked-changes>
        <text:p text:style-name="P1">The river is rising.</text:p>
        <text:p>Łucja's fields<text:note><text:note-citation>1</text:note-citation><text:note-body><text:p>I saw it.</text:p></text:note-body></text:note> flood.<office:annotation><text:p>Good.</text:p></office:annotation><text:s/>They cover 5 m<text:span text:style-name="Up">2</text:span>.</text:p>
        <text:h>Why does it matter?</text:h>
        <text:list><text:list-item><text:p>The road shuts.</text:p></text:list-item></text:list>
        <table:table>{rows}</table:table>
        <text:p text:style-name="Caption">The road is under water.</text:p>
        <text:section><text:p>We must act.<text:line-break/>We can.</text:p></text:section>"""
    assert blocks(odt(body), ".odt") == [*EXPECTED, ("note", "¹ I saw it.")]


def test_rtf():
    rtf = rb"""{\rtf1\ansi\ansicpg1252{\fonttbl{\f0\fcharset0 Times;}}{\stylesheet{\s1\b Title;}{\s2\i caption;}}
{\header\pard This is the running head.\par}
\pard\s1 The river is rising.\par
\pard \u321?ucja\'27s fields{\super 1}{\v  secretly} {\field{\*\fldinst{HYPERLINK "http://a.b"}}{\fldrslt{flood}}}.{\deleted  Gone.} {\field{\*\fldinst{HYPERLINK "http://c.d"}}{\fldrslt{They}}} cover 5 m\super 2\nosupersub .{\footnote\pard I saw it.}\par
\pard\b Why does it matter?\b0\par
\pard{\listtext\pard 1.\tab}\ls1 The road shuts.\par
\trowd\pard\intbl Plan\cell It is dear.\cell\row\trowd\pard\intbl Marsh\cell It is slow.\cell\row
\pard\s2 The road is under water.\par
\pard We must act.\line We can.}"""
    expected = [(kind, text.replace("m².", "m².¹")) for kind, text in EXPECTED]
    assert blocks(rtf, ".rtf") == [*expected, ("note", "¹ I saw it.")]


def test_notes_and_boxes_in_rtf():
    box = r"{\shp{\*\shpinst{\sp{\sn shapeType}{\sv 202}}{\shptxt %s\par}}{\shprslt A copy.}}"
    note = r"{\super\chftn{\*\footnote\ftnalt\chftn\pard{\b I} saw it.\par Twice.}}"
    rtf = rf"{{\rtf1 The road{note} shuts {box % 'It is wet.'}in May. {PROSE}\par}}"
    assert blocks(rtf.encode(), ".rtf") == [
        ("paragraph", f"The road¹ shuts in May. {PROSE}"),
        ("note", "It is wet."),
        ("note", "¹ I saw it. Twice."),
    ]
    assert blocks(rf"{{\rtf1 {box % PROSE}\par}}".encode(), ".rtf") == [("paragraph", PROSE)]


def test_a_formula_in_an_odt_as_pandoc_links_it():
    text = '<d xmlns:x="x"><body><text><p>Take <object x:href="Formula-0/"/> now.</p></text></body></d>'
    formula = "<math><msup><mi>v</mi><mn>3</mn></msup></math>"
    members = {"META-INF/manifest.xml": "", "content.xml": text, "Formula-0/content.xml": formula}
    assert blocks(zipped(members), ".odt") == [("paragraph", "Take v^3 now.")]


def test_the_further_paragraphs_of_a_markdown_footnote():
    text = "It floods.[^1]\n\n[^1]: I saw it.\n\n    So did Bo.\n\nWe left."
    assert [s.words[0] for s in find_sentences(BLANK(text))] == ["It", "We"]


def test_html():
    page = """<!doctype html><title>A page.</title><style>.c1{font-weight:700}</style>
        <div title="header"><p>This is the running head.</div>
        <nav><p>Go to the home page.</p></nav><script>It is code.</script>
        <h1>The river is rising.</h1>
        <div>Łucja&#39;s   fields<sup><a href="#n">1</a></sup><span hidden> secretly</span>
        flood.<!-- Gone. --> They cover 5 m<sup>2</sup>.</div>
        <p><span class="c1">Why does it matter?</span>
        <ol><li><p>The road shuts.</ol>
        <table><tr><th>Plan<td>It is dear.<tbody><tr><td>Marsh<td>It is slow.</table>
        <figure><img src="a.png"><figcaption>The road is under water.</figcaption></figure>
        We must act.<br>We can.
        <pre><code>x = 1</code></pre><section class="footnotes"><ol><li>I saw it.</ol></section>"""
    assert blocks(page.encode(), ".html") == [
        *EXPECTED,
        ("code", "```\nx = 1\n```"),
        ("note", "I saw it."),
    ]


@pytest.mark.parametrize("page", [b"", b" ", b"<html></html>", b"<!-- -->"])
def test_an_empty_page(page):
    assert read_document(page, ".html") == ("", [])


@pytest.mark.parametrize(
    ("data", "ending", "message"),
    [
        (b"Words.", ".docx", "is not a Word file"),
        (zipped({"a.txt": "Words."}), ".docx", "is not a Word file"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), ".docx", "has a password, or is an old .doc"),
        (odt("<text:p>"), ".odt", "is damaged"),
        (odt("", "<encryption-data/>"), ".odt", "has a password"),
        (b"Words.", ".rtf", "is not rich text"),
        (b"<div>" * 1500 + b"Words.", ".html", "nested too deeply"),
        (b'<meta http-equiv="Refresh" content="0; url=a.html">Click here.', ".html", "only links"),
        (b"Words.", ".pdf", "is not a PDF"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_says_why(data, ending, message):
    with pytest.raises(CoherenceError, match=message):
        read_document(data, ending)
