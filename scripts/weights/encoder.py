"""The teacher, its labels, and the bundled encoder with its pair layer."""

from collections.abc import Callable, Sequence

import torch

from spacy_coherence import storage
from spacy_coherence.models.neural.model import Neural
from spacy_coherence.models.neural.reading import PLAIN_BLEND
from spacy_coherence.syntax.encoder import Encoder, bundled_encoder
from spacy_coherence.syntax.trees import Tree
from spacy_coherence.training import gold_trees, joint, silver
from spacy_coherence.training.batches import Batches
from spacy_coherence.training.export import export_encoder, import_network
from spacy_coherence.training.parse_head import inventory
from spacy_coherence.training.teacher import train_teacher

from .workspace import Workspace

_NEURAL = storage.BUNDLED / "neural"


def _own_trees(sentences: Sequence[Sequence[str]]) -> list[Tree]:
    return [tree for tree, _ in bundled_encoder()(sentences)]


def label(space: Workspace, epochs: int, passages: int, warm_start: bool) -> None:
    """The bundled parser's own trees keep it where it is, at a fraction of a teacher's cost."""
    parse: Callable[[Sequence[Sequence[str]]], list[Tree]] = _own_trees
    if not warm_start:
        trees = (
            gold_trees.training_trees(space.corpora),
            gold_trees.development_trees(space.corpora),
        )
        teacher = train_teacher(*trees, epochs, space.work / "teacher.pt")
        teacher.backbone.bfloat16()
        parse = teacher.parse
    silver.label_passages(
        parse, joint.BASE, space.passages("train"), passages, space.work / "silver"
    )


def read_batches(space: Workspace) -> Batches:
    return Batches(
        space.passages("train"),
        silver.read_labels(space.work / "silver"),
        gold_trees.training_trees(space.corpora),
    )


def train(space: Workspace, steps: int, warm_start: bool) -> None:
    batches = read_batches(space)
    if warm_start:
        files = storage.read_folder(_NEURAL)
        network = import_network(storage.subfolder(files, "encoder"), storage.unpack(files)[1])
    else:
        network = joint.fresh_network(*inventory(gold_trees.training_trees(space.corpora)), batches)
    joint.train_encoder(
        network,
        batches,
        gold_trees.development_trees(space.corpora),
        steps,
        space.work / "joint.pt",
        # A run that goes on from another must not draw its batches again.
        seed=int(bundled_encoder().version, 16) if warm_start else 0,
    )
    bundle(space, network)


@torch.no_grad()
def bundle(space: Workspace, network: joint.JointNetwork) -> None:
    sample = [
        words
        for texts in space.passages("tune").values()
        for text in texts[:12]
        for words in text.sentences[:4]
    ]
    model = Neural(
        Neural.configure({}),
        {name: weight.cpu().numpy() for name, weight in network.pairs.items()}
        | {"blend": PLAIN_BLEND},
    )
    model.encoder = Encoder(export_encoder(network, sample))
    storage.write_folder(_NEURAL, model.to_files())
