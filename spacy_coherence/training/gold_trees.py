"""The permitted treebanks, brought to one convention."""

import re
from pathlib import Path

import numpy as np

from ..syntax.treebank import read_documents
from ..syntax.trees import Tree, brackets_of, build_tree

# These GUM genres are licensed for non-commercial use only.
_RESTRICTED = ("essay", "fiction", "letter", "podcast", "whow", "reddit")
_MARKUP = re.compile(r"\((?:CODE|SU) [^()]*\)")
_MAX_WORDS = 70


def gum_files(gum: Path, folder: str, split: str, restricted: bool = False) -> list[Path]:
    """One split's files in a folder of GUM; `restricted` adds the non-commercial genres."""
    section = (gum / "splits.md").read_text("utf8").split(f"## {split}\n")[1].split("##")[0]
    names = re.findall(r"GUM_\w+", section)
    wanted = {name for name in names if restricted or name.split("_")[1] not in _RESTRICTED}
    return sorted(path for path in (gum / folder).iterdir() if path.stem in wanted)


def _read(paths: list[Path]) -> list[Tree]:
    return [
        tree
        for path in paths
        for document in read_documents(_MARKUP.sub("", path.read_text("utf8")))
        for tree in document
        if tree.end <= _MAX_WORDS
    ]


def training_trees(corpora: Path) -> list[Tree]:
    """MASC and GUM, without Wall Street Journal text, spontaneous speech or development data."""
    masc = (corpora / "masc").rglob("*.mrg")
    gum = [p for split in ("train", "test") for p in gum_files(corpora / "gum", "const", split)]
    skipped = ("wsj_", "sw2", "GUM_conversation", "enron-thread")  # The last is malformed.
    return _read(sorted(path for path in (*masc, *gum) if not path.name.startswith(skipped)))


def development_trees(corpora: Path) -> list[Tree]:
    paths = gum_files(corpora / "gum", "const", "dev")
    return _read([path for path in paths if not path.name.startswith("GUM_conversation")])


def join_hyphens(tree: Tree) -> Tree:
    """The tree with "well - known" as one word, as older treebanks and other tokenizers have it."""
    leaves = tree.leaves()
    inside = {
        fence
        for k, leaf in enumerate(leaves[1:-1], 1)
        if leaf.label == "HYPH" and leaves[k - 1].word.isalnum() and leaves[k + 1].word.isalnum()
        for fence in (k, k + 1)
    }
    if not inside:
        return tree
    fences = [k for k in range(len(leaves) + 1) if k not in inside]
    place = {fence: k for k, fence in enumerate(fences)}
    words, tags = [], []
    for start, end in zip(fences, fences[1:], strict=False):
        words.append("".join(leaf.word for leaf in leaves[start:end]))
        modifies = end < len(leaves) and leaves[end].label.startswith(("NN", "JJ"))
        tag = leaves[end - 1].label
        tags.append("JJ" if end - start > 1 and modifies and tag != "NNP" else tag)
    brackets = []
    for start, end, chain in brackets_of(tree):
        if start in place and end in place:
            is_one_word = end - start > 1 and place[end] - place[start] == 1
            modifies = end < len(leaves) and leaves[end].label.startswith(("NN", "JJ"))
            if not (is_one_word and (modifies or chain[0] == "NML")):
                brackets.append((place[start], place[end], chain))
    return build_tree(words, tags, brackets)


def vary(tree: Tree, rng: np.random.Generator) -> Tree:
    """The tree in either tokenization."""
    return join_hyphens(tree) if rng.random() < 0.5 else tree
