"""Reviews written out by hand, so that a view's tests do not hang on the weights."""

import re

from spacy_coherence.report.review import Mark, Review, ScoredSentence
from spacy_coherence.report.typeset import visible_text
from spacy_coherence.syntax.layout import find_blocks

MARKUP = "<img src=x onerror=\"document.title='hacked'\"> <script>document.title='hacked'</script>"
NAME = "<b onmouseover=x>&amp;"


def review(text, marks=None, name="Ana Ruiz", score=0.6, **fields):
    """Sentences end at a full stop. marks: From a sentence's index to the kind of its mark."""
    blocks = find_blocks(text)
    sentences = [
        ScoredSentence(*match.span(), 0.9, paragraph)
        for paragraph, block in enumerate(blocks)
        if block.kind in ("paragraph", "item")
        for match in re.compile(r"\S[^.]*\.").finditer(text, block.start, block.end)
    ]
    placed = [
        Mark(*sentences[k][:2], kind, f"Reason for {kind} in {k + 1}.", 0.9 - k / 100, k)
        for k, kind in (marks or {}).items()
    ]
    usual = {"language": 0.8, "sentences": sentences, "marks": placed, "status": "ok"}
    return Review(
        name=name,
        text=text,
        score=score,
        version="test",
        blocks=blocks,
        visible=visible_text(text),
        **usual | fields,
    )
