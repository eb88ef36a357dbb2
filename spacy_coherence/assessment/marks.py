"""From the reader's doubts to marks, each with a reason that its writer can act on."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ..entities.discourse import ParsedSentence
from ..syntax.words import word_set
from .connectives import opening_connective
from .reader.calibration import Verdict
from .reader.outputs import KINDS, RELATED_KINDS
from .results import Issue
from .writing import Writing

# A mark with less confidence than this is put as a question.
SURE = 0.7
_PRONOUNS = word_set("he him his she her they them their it its this that these those")
_DEFINITE = word_set("the this that these those")


class _Wording(NamedTuple):
    """{this} is a quotation of what is marked, and {other} names and quotes the related one."""

    statement: str
    question: str
    advice: str


_WORDINGS = {
    "off_topic": _Wording(
        "{this} is about something other than the text around it",
        "Does {this} belong to your point here?",
        "say how it bears on your point, or cut it",
    ),
    "topic_jump": _Wording(
        "{this} turns to a new point without warning",
        "Will the reader see how {this} links to what came before?",
        "add a few words that lead from the last point to this one",
    ),
    "non_sequitur": _Wording(
        "A reader cannot tell how {this} follows from what came before",
        "Will the reader see how {this} follows from what came before?",
        "say more plainly what you mean, and how it supports your point",
    ),
    "contradiction": _Wording(
        "{this} conflicts with {other}",
        "Does {this} agree with {other}?",
        "decide which you mean, or explain how both can be true",
    ),
    "repetition": _Wording(
        "{this} says again what {other} says",
        "Does {this} add anything to {other}?",
        "cut it, or add something new, such as a reason or an example",
    ),
    "unclear_pronoun": _Wording(
        "A reader cannot tell who or what {this} stands for",
        "Will the reader know who or what {this} stands for?",
        "use a name or a noun here",
    ),
    "unintroduced_reference": _Wording(
        "{this} treats as known something that the text has not introduced",
        "Has the reader been told enough to understand {this}?",
        "introduce it first",
    ),
    "faulty_transition": _Wording(
        "{this} signals a link that the sentence does not have with what came before",
        "Is {this} the right link to what came before?",
        "choose linking words that say how the two ideas relate",
    ),
    "misplaced_sentence": _Wording(
        "{this} seems to belong elsewhere in the text",
        "Is this the best place for {this}?",
        "move it next to the point that it belongs with",
    ),
}
_SELF_CONTRADICTION = _Wording(
    "{this} says two things that conflict",
    "Do the parts of {this} agree with each other?",
    "decide which you mean, and say only that",
)


def _pronoun(sentence: ParsedSentence) -> range | None:
    for k, (word, tag) in enumerate(zip(sentence.words, sentence.tags, strict=True)):
        stands_alone = tag == "DT" and "".join(sentence.tags[k + 1 : k + 2]).startswith(("V", "M"))
        if word.lower() in _PRONOUNS and (tag.startswith("PRP") or stands_alone):
            return range(k, k + 1)
    return None


def _unintroduced(sentences: Sequence[ParsedSentence], k: int) -> range | None:
    """The sentence's one definite phrase or name that is new to the text, if it has just one."""
    seen = {word.lower() for sentence in sentences[max(0, k - 50) : k] for word in sentence.words}
    words = sentences[k].words
    found = {
        range(mention.node.start, mention.head + 1)
        for mention in sentences[k].mentions
        if mention.is_full
        and not mention.is_pronoun
        and mention.word not in seen
        and (mention.is_proper or words[mention.node.start].lower() in _DEFINITE)
    }
    return found.pop() if len(found) == 1 else None


def _words_at_fault(kind: str, sentences: Sequence[ParsedSentence], k: int) -> range | None:
    """None stands for the whole sentence."""
    if kind == "unclear_pronoun":
        return _pronoun(sentences[k])
    if kind == "unintroduced_reference":
        return _unintroduced(sentences, k)
    if kind == "faulty_transition" and (found := opening_connective(sentences[k].words)):
        return range(found[1])
    return None


def mark(
    writing: Writing,
    k: int,
    kind: str,
    confidence: float,
    related: int | None = None,
    words: range | None = None,
) -> Issue:
    is_self = kind == "contradiction" and related is None
    wording = _SELF_CONTRADICTION if is_self else _WORDINGS[kind]
    if confidence >= SURE:
        template = f"{wording.statement}, so {wording.advice}."
    else:
        template = f"{wording.question} If not, {wording.advice}."
    reason = template.format(
        this=writing.quote(k, words.start, words.stop) if words else writing.quote(k),
        other="" if related is None else f"sentence {related + 1} ({writing.quote(related)})",
    )
    return writing.issue(k, kind, reason, confidence, words)._replace(related=related)


def _is_possible(kind: str, sentences: Sequence[ParsedSentence], k: int, other: int) -> bool:
    if kind == "repetition":
        return other != k
    if kind == "unclear_pronoun":
        return _pronoun(sentences[k]) is not None
    return k > 0 or kind not in ("topic_jump", "non_sequitur")


def reader_marks(
    writing: Writing,
    sentences: Sequence[ParsedSentence],
    verdict: Verdict,
    thresholds: Mapping[str, float],
) -> Iterator[Issue]:
    """At most one for a sentence: of the likeliest kind that it can have."""
    least = min(thresholds.values())
    for k, confidence in enumerate(verdict.doubts.tolist()):
        if confidence < least:
            continue
        other = int(verdict.others[k])
        ranked = [KINDS[place] for place in (-verdict.kinds[k]).argsort()]
        kind = next(kind for kind in ranked if _is_possible(kind, sentences, k, other))
        if confidence >= thresholds[kind]:
            related = other if kind in RELATED_KINDS and other != k else None
            yield mark(writing, k, kind, confidence, related, _words_at_fault(kind, sentences, k))
