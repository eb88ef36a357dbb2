"""A sentence's words as the indices compare them: each with its lemma and its classes."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from ...entities.discourse import ParsedSentence
from ...syntax.trees import NOUNS, VERBS, Tree
from ...syntax.words import is_word, word_set
from ..writing import Writing

CLASSES = (
    "word",
    "content",
    "function",
    "noun",
    "verb",
    "adjective",
    "adverb",
    "pronoun",
    "argument",
)
PERSONAL_TAGS = frozenset({"PRP", "PRP$"})
DEMONSTRATIVES = word_set("this that these those")

_INFLECTED = {
    **dict.fromkeys(("NN", "NNS", "NNPS"), "NOUN"),
    **dict.fromkeys(VERBS, "VERB"),
    **dict.fromkeys(("JJR", "JJS"), "ADJ"),
    **dict.fromkeys(("RBR", "RBS"), "ADV"),
}
_BASE_TAGS = word_set("NN VB VBP")
# What the tokenizer cuts from "can't", "Im" or "gonna", by the start of its tag
_CLIPPED = {
    "VB": {"s": "be", "m": "be", "re": "be", "ai": "be", "ve": "have", "d": "have", "gon": "go"},
    "MD": {"ca": "can", "wo": "will", "ll": "will", "sha": "shall", "d": "would"},
    "RB": {"nt": "not"},
    "TO": {"na": "to", "ta": "to"},
    "PR": {"s": "we"},
}
_CLOSED = {"me": "i", "us": "we", "him": "he", "them": "they", "an": "a"}
# The dictionary takes these to "much" and "little", whether they count things or grade them.
_GRADING = word_set("more most less least")
_NOMINALS = word_set("NP NML QP ADJP")
_BREAKS = word_set("CC , :")
_WORDS_KEPT = 50_000
# These are no words even where a space or a mark of emphasis stands before them.
_CLITICS = word_set("n't 's 'm 're 've 'd 'll")
_HYPHENS = word_set("- ‐ ‑")


class Term(NamedTuple):
    """classes: Those of `CLASSES` that it is in."""

    lemma: str
    tag: str
    classes: frozenset[str]


def plain(word: str) -> str:
    return word.lower().replace("’", "'")


@lru_cache(_WORDS_KEPT)
def lemma_of(word: str, tag: str) -> str:
    word = plain(word)
    if whole := _CLIPPED.get(tag[:2], {}).get(word.replace("'", "")):
        return whole
    if tag in _INFLECTED and word not in _GRADING:
        from .dictionary import base_form

        return base_form(word, _INFLECTED[tag], tag in _BASE_TAGS)
    return "she" if (word, tag) == ("her", "PRP") else _CLOSED.get(word, word)


@lru_cache(_WORDS_KEPT)
def _term(word: str, tag: str, leads: bool) -> Term:
    """leads: It is the auxiliary or the determiner of words that follow it."""
    lemma = lemma_of(word, tag)
    is_auxiliary = lemma == "be" or leads and lemma in ("have", "do")
    is_demonstrative = lemma in DEMONSTRATIVES and tag in ("DT", "WDT") and not leads
    found = {
        "word": True,
        "noun": tag in NOUNS,
        "verb": tag in VERBS and not is_auxiliary,
        "adjective": tag.startswith("JJ"),
        "adverb": tag.startswith("RB"),
        "pronoun": tag in PERSONAL_TAGS or is_demonstrative,
        "argument": tag in NOUNS or tag in PERSONAL_TAGS,
    }
    is_open_class = any(found[name] for name in ("noun", "verb", "adjective", "adverb"))
    found["content"] = is_open_class and lemma != "not"
    found["function"] = not found["content"]
    return Term(lemma, tag, frozenset(name for name in CLASSES if found[name]))


def _leading_words(tree: Tree) -> Iterator[int]:
    """The verbs that a verb phrase follows, and the determiners that any word follows."""
    for node in tree.nodes():
        before_phrase = before_word = False
        for child in reversed(node.children):
            is_auxiliary = child.label in VERBS and before_phrase
            is_determiner = child.label == "DT" and before_word and node.label in _NOMINALS
            if is_auxiliary or is_determiner:
                yield child.start
            before_phrase = child.label == "VP" or before_phrase and child.label not in _BREAKS
            before_word = before_word or child.label not in ("PP", "SBAR", ",", ".")


def terms_of(sentence: ParsedSentence) -> list[Term]:
    """All but punctuation and the possessive ending. "Isn't" is two terms: "be" and "not"."""
    leading = set(_leading_words(sentence.tree))
    return [
        _term(word, tag, k in leading)
        for k, (word, tag) in enumerate(zip(sentence.words, sentence.tags, strict=True))
        if tag != "POS" and is_word(word)
    ]


def lemmas_in(terms: Iterable[Term], name: str) -> list[str]:
    """name: One of `CLASSES`."""
    return [term.lemma for term in terms if name in term.classes]


def count_words(writing: Writing) -> int:
    """As a reader counts them: "isn't", "John's" and "well-known" are one word each."""
    count = 0
    for tokens, starts, ends in zip(writing.words, writing.starts, writing.ends, strict=True):
        word_end = None
        for token, start, end in zip(tokens, starts, ends, strict=True):
            continues = start == word_end
            if is_word(token):
                count += not continues and plain(token) not in _CLITICS
                word_end = end
            elif continues and token in _HYPHENS:
                word_end = end
    return count
