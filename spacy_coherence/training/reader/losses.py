"""What the reader is trained to get right."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import torch
from torch.nn import functional

from ...assessment.reader.outputs import KINDS, Logits
from .lessons import Lesson
from .network import Network
from .texts import Text

# Each loss is summed over a batch, so that a text counts the same in any batch.
_WEIGHTS = {
    "coherence": 1.2,
    "language": 0.25,
    "same": 0.15,
    "worse": 0.15,
    "cut_off": 0.1,
    "faulty": 0.05,
    "kind": 0.035,
    "other": 0.02,
    "outline": 0.04,
}
# A twin is clearly worse once its logit is lower by about one over this.
_RANKING_SHARPNESS = 4.0
# Where most sentences are faulty, which ones were marked says little.
_MOST_FAULTY = 0.3

Parts = Iterator[tuple[str, torch.Tensor]]


def _cross_entropy(logit: torch.Tensor, target: float | Sequence[float]) -> torch.Tensor:
    """Less the target's own entropy, so that a perfect answer costs nothing."""
    wanted = logit.new_tensor(target)
    least = torch.special.entr(wanted) + torch.special.entr(1 - wanted)
    loss = functional.binary_cross_entropy_with_logits(logit, wanted, reduction="none")
    return (loss - least).sum()


def _rating_losses(text: Text, logits: Logits[torch.Tensor]) -> Parts:
    if text.coherence is not None:
        yield "coherence", text.trust * _cross_entropy(logits.coherence, text.coherence)
    if text.language is not None:
        yield "language", _cross_entropy(logits.language, text.language)
    if text.is_cut_off is not None:
        yield "cut_off", _cross_entropy(logits.cut_off, float(text.is_cut_off))


def _sentence_losses(text: Text, logits: Logits[torch.Tensor]) -> Parts:
    places = {line.number: k for k, line in enumerate(text.lines)}
    known = {k: line.faulty for k, line in enumerate(text.lines) if line.faulty is not None}
    weight = min(1.0, _MOST_FAULTY * len(text.lines) / max(sum(known.values()), 1))
    if known:
        yield "faulty", weight * _cross_entropy(logits.faulty[list(known)], list(known.values()))
    for k, line in enumerate(text.lines):
        if line.kind and line.faulty:
            chances = logits.kinds[k].log_softmax(0)
            yield "kind", -weight * line.faulty * chances[KINDS.index(line.kind)]
        if line.other is not None and (other := places.get(line.other, k + 1)) <= k:
            yield "other", -logits.others[k].log_softmax(0)[other]
    for number, scores in zip(text.outline or (), (logits.main, logits.close), strict=False):
        if number is None or number in places:
            chances = functional.pad(scores, (0, 1)).log_softmax(0)
            yield "outline", -chances[-1 if number is None else places[number]]


def _twin_losses(lesson: Lesson, scores: Sequence[torch.Tensor]) -> Parts:
    own, *twins = scores
    for twin in twins[: len(lesson.same)]:
        yield "same", functional.smooth_l1_loss(twin, own, beta=0.3)
    for twin in twins[len(lesson.same) :]:
        yield "worse", functional.softplus(_RANKING_SHARPNESS * (twin - own))


def losses(network: Network, batch: Sequence[Lesson]) -> dict[str, torch.Tensor]:
    outputs = iter(network([text.passage for lesson in batch for text in lesson.texts]))
    found: dict[str, list[torch.Tensor]] = defaultdict(list)
    for lesson in batch:
        own = [next(outputs) for _ in lesson.texts]
        parts = list(_twin_losses(lesson, [logits.coherence for logits in own]))
        for text, logits in zip(lesson.texts, own, strict=True):
            parts += [*_rating_losses(text, logits), *_sentence_losses(text, logits)]
        for name, loss in parts:
            found[name].append(loss)
    return {name: _WEIGHTS[name] * torch.stack(each).sum() for name, each in found.items()}
