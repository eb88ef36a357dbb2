"""A text's relevance to its prompt, and the marks where it strays."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby, islice

import numpy as np

from ...entities.discourse import Discourse
from ...errors import CoherenceError
from ...syntax.encoder import Encoder
from ...syntax.encoding import ORDER_SIZE
from ...syntax.layout import HIDDEN
from ...syntax.words import word_set
from ..language import is_foreign
from ..results import NOT_ENGLISH_PROSE, Assessment, Issue
from ..writing import Writing
from .features import match, paragraph_rows
from .gist import (
    TEXT_TERMS,
    WORD,
    Gist,
    Topics,
    gist_of,
    prompt_gist,
    rough_sentences,
    topic_vectors,
    words_of,
)
from .head import RelevanceHead

OFF_PROMPT = "off_prompt"
# A paragraph is judged by itself from so many words on, in a text with so many such paragraphs.
PARAGRAPH_WORDS, LEAST_PARAGRAPHS = 25, 3
# "Canberra" and "Yes, it is" have too few content words to be shown wrong.
_LEAST_STEMS = 3
# A short text gives little evidence either way, so the threshold falls as a text grows.
_SHORT_STEMS, _FULL_STEMS = 8, 32
# A title such as "Being busy" only hints at its task, so a mark takes more.
_TITLE_WORDS = 8
# A name and a date may stand above the copy of the prompt that heads an essay.
_HEADER_WORDS = 20
_LEAST_ECHO_WORDS = 4
_QUOTED_WORDS = 12
# "El Niño" and "Los Angeles" are titles in English.
_NAME_WORDS = 3
_LONGEST_REFUSAL = 600
_REFUSAL = re.compile(
    r"\bI(?:['’]m| am) (?:sorry|afraid|unable|not (?:able|sure))|\bI apologi[sz]e"
    r"|\bI (?:can['’]?t|cannot|won['’]t|(?:do not|don['’]t) (?:know|have))|\bas an AI\b"
    r"|\b(?:(?:can|could) you|please) (?:please )?(?:provide|clarify|specify|share|paste|tell me)",
    re.IGNORECASE,
)
_ENDS_A_HEADING = word_set("? . ! : * #") | {"\n", "\r", "", HIDDEN}


def usable_prompt(prompt: object) -> str | None:
    """None for a prompt that has no words, or is not in English."""
    if prompt is None:
        return None
    if not isinstance(prompt, str):
        raise CoherenceError(f"a prompt must be a string or None, not {type(prompt).__name__}")
    words = words_of(prompt)
    is_name = len(words) <= _NAME_WORDS and any(word.isascii() for word in words)
    if not words or is_foreign(words) and not is_name:
        return None
    return prompt.encode(errors="replace").decode()


def _echo_end(text: str, prompt: str) -> int:
    """Where a copy of the prompt ends, if the text opens with one. Copying it answers nothing."""
    asked = [word.lower() for word in words_of(prompt)]
    opening = list(islice(WORD.finditer(text), _HEADER_WORDS + len(asked)))
    words = [found[1].lower() for found in opening]
    for at in range(len(words) - len(asked) + 1):
        if words[at : at + len(asked)] == asked:
            start, end = opening[at].start(), opening[at + len(asked) - 1].end()
            opens_line = not words_of(text[:start].rpartition("\n")[2].rpartition(":")[2])
            is_all = len(opening) == at + len(asked)
            if opens_line and text[end : end + 1] in _ENDS_A_HEADING:
                return 0 if is_all and len(asked) < _LEAST_ECHO_WORDS else end
    return 0


def _quoted(prompt: str) -> str:
    words = prompt.split(None, _QUOTED_WORDS)
    return " ".join(words[:_QUOTED_WORDS]) + ("…" if len(words) > _QUOTED_WORDS else "")


def _text_issue(writing: Writing, first: int, reason: str, confidence: float) -> Issue:
    """It stands on the first sentence, where the answer should have begun."""
    if first < len(writing):
        return writing.issue(first, OFF_PROMPT, reason, confidence)
    return Issue(None, 0, len(writing.text.rstrip()), OFF_PROMPT, reason, confidence)


def _paragraph_issues(
    head: RelevanceHead, asked: Gist, writing: Writing, vectors: np.ndarray, first: int
) -> Iterator[Issue]:
    layout = writing.layout
    groups = groupby(range(first, len(writing)), layout.paragraphs.__getitem__)
    members = [list(group) for _, group in groups]
    texts = [" ".join(map(writing.sentence, own)) for own in members]
    judged = [
        k
        for k, own in enumerate(members)
        if not layout.items[own[0]] and len(words_of(texts[k])) >= PARAGRAPH_WORDS
    ]
    if len(judged) < LEAST_PARAGRAPHS:
        return
    rows = paragraph_rows(asked, texts, [vectors[own] for own in members], head.lexicon)
    for k, relevance in zip(judged, head.of_paragraphs(rows[judged]).tolist(), strict=True):
        if relevance < head.thresholds["paragraph"]:
            opener, last = members[k][0], members[k][-1]
            reason = (
                f"The paragraph that begins {writing.quote(opener)} does not seem to bear on the "
                "prompt, so tie it to the question, or cut it."
            )
            yield writing.issue(opener, OFF_PROMPT, reason, 1 - relevance)._replace(
                end=writing.ends[last][-1]
            )


def _judged(
    head: RelevanceHead, topics: Topics, prompt: str, writing: Writing, vectors: np.ndarray
) -> tuple[float, Sequence[Issue]]:
    """vectors: The topic vector of each of the writing's sentences."""
    start = _echo_end(writing.text, prompt)
    text = writing.text[start:].replace(HIDDEN, "")
    first = sum(own[0] < start for own in writing.starts)
    if not WORD.search(text):
        reason = "The text only repeats the prompt, so go on to answer it."
        return 0.0, [_text_issue(writing, 0, reason, 1.0)]

    asked = prompt_gist(prompt, head.lexicon, topics)
    sentences = vectors[first:] if first < len(writing) else topics(rough_sentences(text))
    answer = gist_of(text, sentences, head.lexicon, topics, TEXT_TERMS)
    relevance = head.of_text(match(asked, answer))
    is_title = len(words_of(prompt)) <= _TITLE_WORDS and prompt.rstrip()[-1] not in ".?!"
    bounds = head.thresholds["short_text"], head.thresholds["title" if is_title else "text"]
    if relevance >= np.interp(answer.length, (_SHORT_STEMS, _FULL_STEMS), bounds):
        return relevance, list(_paragraph_issues(head, asked, writing, vectors, first))
    # A refusal, or a request for more, responds to the prompt without touching on its subject.
    is_refusal = len(text) <= _LONGEST_REFUSAL and _REFUSAL.search(text)
    if is_refusal or not asked.terms or len(answer.counts) < _LEAST_STEMS:
        return relevance, ()
    reason = (
        f'The text does not seem to answer the prompt ("{_quoted(prompt)}"), so reread that, '
        "and say how your points bear on it."
    )
    return relevance, [_text_issue(writing, first, reason, 1 - relevance)]


def with_relevance(
    assessment: Assessment,
    writing: Writing,
    discourse: Discourse,
    head: RelevanceHead,
    encoder: Encoder,
) -> Assessment:
    """discourse: The writing's, as that encoder has read it."""
    prompt = usable_prompt(writing.prompt)
    if prompt is None or not WORD.search(writing.text):
        return assessment
    if assessment.status == NOT_ENGLISH_PROSE and is_foreign(words_of(writing.text)):
        return assessment
    encodings = [sentence.encoding for sentence in discourse.sentences if sentence.encoding]
    vectors = np.array([encoding.vector[ORDER_SIZE:] for encoding in encodings], np.float32)
    relevance, issues = _judged(head, partial(topic_vectors, encoder), prompt, writing, vectors)
    return replace(assessment, relevance=relevance, issues=[*assessment.issues, *issues])
