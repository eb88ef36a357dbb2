"""CoNLL-U files with gold coreference, as GUM has it."""

import re
from collections import defaultdict
from collections.abc import Iterator

from ..errors import CoherenceError
from ..syntax.encoder import bundled_encoder
from ..syntax.trees import Tree
from ..tasks.coreference import GoldDocument, GoldMention, with_gold_chains

_MARK = re.compile(r"\((\d+)(?:-([a-z]+))?[^()]*(\))?|(\d+)\)")
_NEW_DOCUMENT = re.compile(r"(?m)^# newdoc\b.*")


def read_conllu(text: str) -> GoldDocument:
    """One document, whose mentions are `Entity=` brackets in the last column."""
    document = GoldDocument([], [])
    opened: dict[int, list[tuple[int, str]]] = defaultdict(list)
    for block in re.split(r"\n\s*\n", text):
        rows = [cells for line in block.splitlines() if (cells := line.split("\t"))[0].isdigit()]
        if any(len(cells) < 10 for cells in rows):
            raise CoherenceError("it is not in CoNLL-U format: a word's line needs ten columns")
        for k, cells in enumerate(rows):
            marks = "".join(
                field[7:] for field in cells[9].split("|") if field.startswith("Entity=")
            )
            for opens, kind, closes_at_once, closes in _MARK.findall(marks):
                chain = int(opens or closes)
                if opens:
                    opened[chain].append((k, kind))
                if (closes or closes_at_once) and opened[chain]:
                    start, kind = opened[chain].pop()
                    document.mentions.append(
                        GoldMention((len(document.sentences), start, k + 1), chain, kind)
                    )
        if rows:
            document.sentences.append([cells[1] for cells in rows])
            opened.clear()
    return document


def coreference_trees(text: str) -> Iterator[list[Tree]]:
    """Each document's words, parsed, with its chains marked on the trees as a treebank has them."""
    for document in _NEW_DOCUMENT.split(text):
        discourse = with_gold_chains(read_conllu(document), bundled_encoder())
        for sentence, chains in zip(discourse.sentences, discourse.chains or (), strict=True):
            for mention, chain in zip(sentence.mentions, chains, strict=True):
                mention.node.chain = chain
        if len(discourse):
            yield [sentence.tree for sentence in discourse.sentences]
