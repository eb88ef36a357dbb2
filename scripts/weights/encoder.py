"""The teacher, its labels, and the bundled encoder with its pair layer."""

import torch

from spacy_coherence import storage
from spacy_coherence.models.neural import Neural
from spacy_coherence.models.reading import PLAIN_BLEND
from spacy_coherence.syntax.encoder import Encoder
from spacy_coherence.training import gold_trees, joint, silver
from spacy_coherence.training.batches import Batches
from spacy_coherence.training.export import export_encoder, import_network
from spacy_coherence.training.parse_head import inventory
from spacy_coherence.training.teacher import train_teacher

from .workspace import Workspace

_NEURAL = storage.BUNDLED / "neural"


def label(space: Workspace, epochs: int, passages: int) -> None:
    trees = gold_trees.training_trees(space.corpora), gold_trees.development_trees(space.corpora)
    teacher = train_teacher(*trees, epochs, space.work / "teacher.pt")
    silver.label_passages(
        teacher, joint.BASE, space.passages("train"), passages, space.work / "silver"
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
