"""An essay laid out as pupils hand it in, in LibreOffice's flat XML."""

import random
import re
from collections.abc import Sequence
from html import escape

from jinja2 import Template

HEADER = ("Ada Okafor", "Ms. Brandt", "English 10", "4 May 2024")
TITLE = "What I Think and Why"
_NOTES = (
    "Harbour Trade Union, Annual Survey of Members (Port Ellen, 2023), 14.",
    "This point was put to me by a friend, who has thought about it for far longer than I have and "
    "who does not agree with the rest of what I say here.",
)
_WORKS = (
    "Brandt, Lena. Schools and Their Towns: A History of Learning. Harbour Press, 2019.",
    "“Why the young stay away.” The Coastal Post, 4 Mar. 2021, www.example.com/young-stay-away.",
    "Okafor, N., & Lee, A. (2020). What pupils want from a school and how they can be helped to "
    "get it. Journal of Learning, 12(3), 45–67.",
)
_NAMESPACES = {
    **{name: name for name in ("office", "style", "text", "table")},
    "fo": "xsl-fo-compatible",
}
_PAGE = Template(
    """<?xml version="1.0" encoding="UTF-8"?>
<office:document office:version="1.2" office:mimetype="application/vnd.oasis.opendocument.text"
{% for prefix, name in namespaces.items() %}
 xmlns:{{ prefix }}="urn:oasis:names:tc:opendocument:xmlns:{{ name }}:1.0"{% endfor %}>
<office:styles>
 <style:style style:name="Standard" style:family="paragraph">
  <style:paragraph-properties fo:line-height="{{ spacing }}%"/>
  <style:text-properties fo:font-family="{{ font }}" fo:font-size="{{ size }}pt" fo:language="en"
   fo:country="US" fo:hyphenate="{{ hyphenates | lower }}"/></style:style>
 <style:style style:name="Footnote" style:family="paragraph" style:parent-style-name="Standard">
  <style:paragraph-properties fo:line-height="100%"/>
  <style:text-properties fo:font-size="{{ size - 2 }}pt"/></style:style>
</office:styles>
<office:automatic-styles>
 {% for name, properties in styles.items() %}
 <style:style style:name="{{ name }}" style:family="paragraph" style:parent-style-name="Standard">
  <style:paragraph-properties {{ properties }}/></style:style>{% endfor %}
 <style:style style:name="Cell" style:family="table-cell">
  <style:table-cell-properties fo:border="0.5pt solid #000000" fo:padding="3pt"/></style:style>
 <style:page-layout style:name="Page">
  <style:page-layout-properties fo:page-width="8.5in" fo:page-height="11in" fo:margin="1in"
   fo:margin-top="0.5in" fo:margin-bottom="0.5in">
   <style:columns fo:column-count="{{ columns }}" fo:column-gap="0.3in"/>
  </style:page-layout-properties>
  <style:header-style><style:header-footer-properties fo:min-height="0.5in"/></style:header-style>
  <style:footer-style><style:header-footer-properties fo:min-height="0.5in"/></style:footer-style>
 </style:page-layout>
</office:automatic-styles>
<office:master-styles><style:master-page style:name="Standard" style:page-layout-name="Page">
 <style:header><text:p text:style-name="Right">{{ running[0] }}</text:p></style:header>
 <style:footer><text:p text:style-name="Centre">{{ running[1] }}</text:p></style:footer>
</style:master-page></office:master-styles>
<office:body><office:text>
 {% for line in header %}<text:p text:style-name="Standard">{{ line }}</text:p>{% endfor %}
 <text:p text:style-name="Centre">{{ title }}</text:p>
 {% for paragraph in paragraphs %}<text:p text:style-name="Body">{{ paragraph }}</text:p>
  {% if loop.first and rows %}
  <table:table><table:table-column table:number-columns-repeated="2"/>
   {% for row in rows %}<table:table-row>{% for cell in row %}
    <table:table-cell table:style-name="Cell"><text:p>{{ cell }}</text:p></table:table-cell>
   {% endfor %}</table:table-row>{% endfor %}</table:table>
  <text:p text:style-name="Standard">Table 1. The two plans compared.</text:p>
  {% endif %}{% endfor %}
 {% if works %}<text:p text:style-name="Centre">Works Cited</text:p>{% endif %}
 {% for work in works %}<text:p text:style-name="Hanging">{{ work }}</text:p>{% endfor %}
</office:text></office:body></office:document>"""
)
_NUMBER = '<text:page-number text:select-page="current">1</text:page-number>'
_RUNNING = [(f"Okafor {_NUMBER}", ""), ("", _NUMBER), (TITLE.upper(), f"Page {_NUMBER}"), ("", "")]
_ROWS = [
    ("Plan", "What it would mean"),
    ("Stay as we are", "Nothing would change for the pupils, and the school would save its money."),
    ("Change", "$4,000 a year"),
]


def _with_note(paragraph: str, note: str) -> str:
    """A footnote after the first sentence."""
    body = f'<text:note-body><text:p text:style-name="Footnote">{note}</text:p></text:note-body>'
    mark = f'<text:note text:note-class="footnote"><text:note-citation/>{body}</text:note>'
    return re.sub(r"(?<=[a-z]{3}\.)(?= [A-Z])", mark, paragraph, count=1)


def flat_document(paragraphs: Sequence[str], rng: random.Random) -> str:
    """Each feature of the layout is drawn by itself."""
    body = [escape(paragraph, quote=False) for paragraph in paragraphs]
    if rng.random() < 0.5:
        body[:2] = map(_with_note, body[:2], _NOTES)
    alignment = f'fo:text-align="{rng.choice(["start", "start", "justify"])}"'
    opening = rng.choice(['fo:text-indent="0.5in"', 'fo:margin-bottom="10pt"'])
    return _PAGE.render(
        namespaces=_NAMESPACES,
        styles={
            "Body": f"{alignment} {opening}",
            "Centre": 'fo:text-align="center"',
            "Right": 'fo:text-align="end"',
            "Hanging": 'fo:margin-left="0.5in" fo:text-indent="-0.5in"',
        },
        font=rng.choice(["Liberation Serif", "Liberation Sans", "DejaVu Serif"]),
        size=rng.choice([11, 12]),
        spacing=rng.choice([100, 115, 200, 200]),
        columns=rng.choice([1, 1, 2]),
        hyphenates=rng.random() < 0.4,
        running=rng.choice(_RUNNING),
        header=rng.choice([HEADER, ()]),
        title=TITLE,
        paragraphs=body,
        rows=rng.choice([_ROWS, (), ()]),
        works=rng.choice([[escape(work) for work in _WORKS], ()]),
    )
