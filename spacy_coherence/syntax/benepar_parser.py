"""benepar as a second back end: a model of our own loading, or one in the host pipeline."""

import os
import sys
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from importlib import metadata
from itertools import pairwise
from typing import Any

import srsly
from packaging.version import Version
from spacy.tokens import Doc, Token

from ..errors import CoherenceError
from .pieces import cut_points
from .sentences import Sentence
from .treebank import read_tree
from .trees import Bracket, Tree, brackets_of, build_tree, escape

_INSTALL = 'pip install "spacy-coherence[benepar]"'
_MAX_WORD_BYTES = 24
_MAX_BYTES = 480  # No tokenizer makes more pieces than bytes, and benepar takes 512.
_HOST_KEY: Any = ("._.", "_constituent_data", None, None)
_DATA_KEY = "__benepar__"


def _through_span(name: str, token: Token) -> Any:
    return token.doc[token.i : token.i + 1]._.get(name)


def _one_torch_thread() -> None:
    """A forked process inherits torch's pool but not its threads, and would wait for ever."""
    if "benepar" in sys.modules:
        sys.modules["torch"].set_num_threads(1)


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_one_torch_thread)


def make_getters_picklable() -> None:
    """Swap benepar's lambda getters for equal ones that a spawned process can be sent."""
    for name in ("labels", "parse_string", "parent"):
        getter = Token.get_extension(name)[2] if Token.has_extension(name) else None
        if getattr(getter, "__module__", "").startswith("benepar."):
            Token.set_extension(name, getter=partial(_through_span, name), force=True)


@srsly.msgpack_encoders.register("spacy-coherence.benepar")
def _encode_host_data(value: Any, chain: Callable[[Any], Any] | None = None) -> Any:
    """benepar leaves an object on each Doc that would stop it from being saved."""
    if type(value).__name__ == "ConstituentData" and type(value).__module__.startswith("benepar."):
        return {_DATA_KEY: vars(value)}
    return chain(value) if chain else value


@srsly.msgpack_decoders.register("spacy-coherence.benepar")
def _decode_host_data(value: Any, chain: Callable[[Any], Any] | None = None) -> Any:
    module = sys.modules.get("benepar.integrations.spacy_extensions")
    if module and _DATA_KEY in value:
        return module.ConstituentData(**value[_DATA_KEY])
    return chain(value) if chain else value


def host_trees(doc: Doc, sentences: Sequence[Sentence]) -> list[Tree] | None:
    """The trees that a benepar component left on the Doc, over the words that are scored."""
    if not hasattr(doc.user_data.get(_HOST_KEY), "starts"):
        return None
    trees = []
    for sentence in sentences:
        tokens = sentence.tokens
        labels: dict[tuple[int, int], list[str]] = {}
        for span in doc[tokens[0]].sent._.constituents:
            start, end = bisect_left(tokens, span.start), bisect_left(tokens, span.end)
            if start < end and span._.labels:
                labels.setdefault((start, end), []).extend(span._.labels)
        brackets = [(start, end, chain) for (start, end), chain in labels.items()]
        trees.append(build_tree(sentence.words, [doc[i].tag_ or "XX" for i in tokens], brackets))
    return trees


def _stretches(words: Sequence[str]) -> Iterator[tuple[int, list[str]]]:
    """The sentence in parts short enough for benepar, each with its offset."""
    short = [word.encode()[:_MAX_WORD_BYTES].decode(errors="ignore") for word in words]
    pending = list(pairwise(cut_points(words)))[::-1]
    while pending:
        start, end = pending.pop()
        if len(" ".join(short[start:end]).encode()) > _MAX_BYTES:
            middle = (start + end) // 2
            pending += [(middle, end), (start, middle)]
        else:
            yield start, short[start:end]


class BeneparParser:
    """A benepar model, by the name it was downloaded under or by its path."""

    def __init__(self, name: str) -> None:
        self.name = name
        try:
            found = Version(metadata.version("transformers"))
            if found.major >= 5:
                raise CoherenceError(
                    f"benepar does not work with transformers {found}; it works with 4.57.6. "
                    f"Run: {_INSTALL}"
                )
            import benepar
        except ImportError as error:
            raise CoherenceError(
                f"parser={name!r} needs benepar ({error}). Run: {_INSTALL}"
            ) from error
        make_getters_picklable()
        try:
            self._parser = benepar.Parser(name)
        except LookupError:
            raise CoherenceError(
                f"parser={name!r} is not 'builtin', a path or an installed benepar model. To "
                "install one, "
                "run: python -c \"import benepar; benepar.download('benepar_en3')\""
            ) from None

    def __reduce__(self) -> tuple[Any, ...]:
        return BeneparParser, (self.name,)

    def __call__(
        self, sentences: Sequence[Sequence[str]], fallback: Sequence[Tree]
    ) -> Iterator[Tree]:
        """fallback: Trees whose tags stand in for the "UNK" of a model without a tagger."""
        from benepar import InputSentence

        parts = [list(_stretches(words)) for words in sentences]
        parsed = self._parser.parse_sents(
            InputSentence(words, escaped_words=list(map(escape, words)))
            for part in parts
            for _, words in part
        )
        for words, stretches, other in zip(sentences, parts, fallback, strict=True):
            tags: list[str] = []
            brackets: list[Bracket] = []
            for offset, _ in stretches:
                tree = read_tree(next(parsed).pformat(margin=sys.maxsize))
                tags += [leaf.label for leaf in tree.leaves()]
                brackets += [(a + offset, b + offset, chain) for a, b, chain in brackets_of(tree)]
            yield build_tree(
                words, [leaf.label for leaf in other.leaves()] if "UNK" in tags else tags, brackets
            )
