"""What the components keep in `doc.user_data`: plain data, placed by character offsets."""

import base64
import dataclasses
from collections.abc import Sequence
from typing import Any

import numpy as np
from spacy.tokens import Doc, Span

from ..assessment.results import Assessment, Issue, Layout
from ..assessment.writing import Writing
from ..entities.discourse import Chains, Discourse, ParsedSentence
from ..errors import CoherenceError
from ..syntax.blocks import Block, Kind
from ..syntax.encoding import Encoding
from ..syntax.layout import find_blocks, visible_text
from ..syntax.sentences import Prose, Sentence
from ..syntax.tokens import text_of
from ..syntax.treebank import read_tree
from ..syntax.trees import Tree
from ..syntax.words import is_word

KEY = "spacy_coherence"
_BLOCKS_KEY = "spacy_coherence_blocks"
FORMAT = 2
SENTENCES, MENTIONS, ISSUES = "coherence_sents", "coherence_mentions", "coherence_issues"
OUTLINE = "coherence_outline"


def _extent(doc: Doc) -> int:
    return doc[-1].idx + len(doc[-1]) if len(doc) else 0


def stored(doc: Doc) -> dict[str, Any]:
    """The Doc's record. A copy of part of a Doc may inherit one, which is not its own."""
    state: dict[str, Any] = doc.user_data.get(KEY, {})
    if state.get("format", FORMAT) > FORMAT:
        raise CoherenceError("this Doc was saved by a newer spacy-coherence; upgrade the package")
    if state.get("format") == 1:
        _migrate(state)
    return state if state and state["extent"] == _extent(doc) else {}


def _migrate(record: dict[str, Any]) -> None:
    """Format 1 keeps its results, its signals too; what it never had is None."""
    record["format"] = FORMAT
    if assessment := record.get("assessment"):
        issues = [dict(issue, related=None, split=None) for issue in assessment["issues"]]
        for issue in issues:
            issue["confidence"] = issue.pop("strength")
        absent = dict.fromkeys(("order_share", "language", "relevance", "weakest_link"))
        record["assessment"] = assessment | absent | {"issues": issues, "outline": [], "risks": {}}


def _packed(blocks: Sequence[Block]) -> list[list[Any]]:
    return [[str(kind), start, end] for kind, start, end in blocks]


def _unpacked(blocks: Sequence[Sequence[Any]]) -> list[Block]:
    return [Block(Kind(kind), start, end) for kind, start, end in blocks]


def give_blocks(doc: Doc, blocks: Sequence[Block] | None) -> None:
    """Say how a Doc's file laid it out, before the pipeline runs. None leaves that to be found."""
    if blocks is not None:
        doc.user_data[_BLOCKS_KEY] = {"extent": _extent(doc), "blocks": _packed(blocks)}


def given_blocks(doc: Doc) -> list[Block] | None:
    given = doc.user_data.get(_BLOCKS_KEY)
    if given is None or given["extent"] != _extent(doc):
        return None
    return _unpacked(given["blocks"])


def store_prose(doc: Doc, prose: Prose) -> None:
    doc.user_data[KEY].update(blocks=_packed(prose.blocks), coverage=prose.coverage)


def blocks_of(doc: Doc) -> list[Block]:
    """All of a parsed Doc's blocks. One from a treebank, or from format 1, never had any stored."""
    blocks = stored(doc).get("blocks")
    return find_blocks(doc.text) if blocks is None else _unpacked(blocks)


def coverage_of(doc: Doc) -> float | None:
    record = stored(doc)
    if not record or "coverage" in record:
        return record.get("coverage")
    scored = {offset for sentence in record["offsets"] for offset in sentence}
    words = [token.idx in scored for token in doc if is_word(token.text)]
    return sum(words) / len(words) if words else None


def store_syntax(
    doc: Doc,
    sentences: Sequence[Sentence],
    trees: Sequence[Tree],
    parser: str,
    encodings: Sequence[Encoding] = (),
    encoder: str | None = None,
) -> None:
    """Start the Doc's record afresh. parser: What made the trees."""
    offsets = doc.to_array("IDX").tolist()
    doc.user_data[KEY] = {
        "format": FORMAT,
        "extent": _extent(doc),
        "parser": parser,
        "trees": [str(tree) for tree in trees],
        "offsets": [[offsets[i] for i in sentence.tokens] for sentence in sentences],
        "paragraphs": [sentence.paragraph for sentence in sentences],
        "items": [sentence.is_item for sentence in sentences],
    }
    store_encodings(doc, encodings, encoder)
    doc.spans[SENTENCES] = [
        doc[sentence.tokens[0] : sentence.tokens[-1] + 1] for sentence in sentences
    ]
    for key in (MENTIONS, ISSUES, OUTLINE):
        doc.spans.pop(key, None)


def store_encodings(doc: Doc, encodings: Sequence[Encoding], encoder: str | None) -> None:
    packed = [base64.b64encode(encoding.to_bytes()).decode() for encoding in encodings]
    doc.user_data[KEY].update(encoder=encoder, encodings=packed)


def store_chains(doc: Doc, option: str, chains: Chains | None, skipped: int) -> dict[str, Any]:
    """Replace the record with one that has these chains, and no assessment of the old ones."""
    record = {key: value for key, value in stored(doc).items() if key != "assessment"}
    record.update(coreference=option, chains=chains, skipped_mentions=skipped)
    doc.user_data[KEY] = record
    for key in (ISSUES, OUTLINE):
        doc.spans.pop(key, None)
    return record


def parsed_sentences(doc: Doc) -> list[ParsedSentence]:
    state = stored(doc)
    encodings = [Encoding.from_bytes(base64.b64decode(data)) for data in state["encodings"]]
    return [
        ParsedSentence.of(read_tree(tree), encodings[k] if encodings else None)
        for k, tree in enumerate(state["trees"])
    ]


def discourse_of(doc: Doc) -> Discourse:
    """The Doc's entities as they were linked."""
    state = stored(doc)
    return Discourse.of(parsed_sentences(doc), chains=state["chains"], encoder=state["encoder"])


def layout_of(doc: Doc) -> Layout:
    state = stored(doc)
    return Layout(state["paragraphs"], state["items"])


def writing_of(doc: Doc, discourse: Discourse) -> Writing:
    starts, lengths = doc.to_array(["IDX", "LENGTH"]).astype(int).T
    tokens, text = WordSpans(doc).tokens, text_of(doc)
    return Writing(
        visible_text(text),
        [sentence.words for sentence in discourse.sentences],
        stored(doc)["offsets"],
        [(starts[own] + lengths[own]).tolist() for own in tokens],
        layout_of(doc),
        doc._.coherence_prompt,
        text,
        blocks_of(doc),
    )


def store_assessment(doc: Doc, assessment: Assessment, rating: float | None, version: str) -> None:
    placed = [
        (span, issue._replace(start=span.start_char, end=span.end_char))
        for issue in assessment.issues
        if (span := doc.char_span(issue.start, issue.end, issue.kind, alignment_mode="expand"))
    ]
    placed.sort(key=lambda pair: (pair[1].start, pair[1].end, pair[1].kind))
    sentences = doc.spans[SENTENCES]
    doc.spans[ISSUES] = [span for span, _ in placed]
    doc.spans[OUTLINE] = [
        Span(doc, sentences[k].start, sentences[k].end, label) for k, label in assessment.outline
    ]
    stored(doc)["assessment"] = {
        **vars(assessment),
        "issues": [issue._asdict() for _, issue in placed],
        "outline": [list(pair) for pair in assessment.outline],
        "rating": rating,
        "version": version,
    }


def assessment_of(doc: Doc) -> Assessment:
    record = stored(doc)["assessment"]
    fields = {field.name: record[field.name] for field in dataclasses.fields(Assessment)}
    fields["issues"] = [Issue(**issue) for issue in record["issues"]]
    return Assessment(**fields)


class WordSpans:
    """From the words of scored sentences to the Doc's tokens, even if those were merged since."""

    def __init__(self, doc: Doc) -> None:
        starts, offsets = doc.to_array("IDX").astype(int), stored(doc)["offsets"]
        self._doc = doc
        self.tokens = [(np.searchsorted(starts, each, "right") - 1).tolist() for each in offsets]

    def __call__(
        self, sentence: int, start: int, end: int, label: str = "", name: str = ""
    ) -> Span:
        tokens = self.tokens[sentence]
        return Span(self._doc, tokens[start], tokens[end - 1] + 1, label, span_id=name)
