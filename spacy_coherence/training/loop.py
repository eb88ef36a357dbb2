"""The one training loop: schedule, progress, early stopping and resumable checkpoints."""

import copy
import logging
import time
from collections import defaultdict
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import nn
from tqdm import tqdm

logger = logging.getLogger(__name__)

_CHECKPOINT_SECONDS = 240
_WARMUP = 0.03
_DECAY = 0.6


class EarlyStopping(NamedTuple):
    """Keep the weights with the best `accuracy`, which is measured every so many steps.

    What is measured and kept is their running mean over about that many steps, which is steadier.

    accuracy: Of the network's parameters, in order.
    patience: How many measurements may pass without a gain.
    """

    accuracy: Callable[[list[torch.Tensor]], float]
    every: int
    patience: int


def device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def half_precision() -> torch.autocast:
    return torch.autocast(device().type, torch.bfloat16)


def _save(state: dict[str, Any], checkpoint: Path) -> None:
    checkpoint.parent.mkdir(parents=True, exist_ok=True)
    partial = checkpoint.with_suffix(".partial")
    torch.save(state, partial)
    partial.replace(checkpoint)


def train(
    network: nn.Module,
    groups: list[dict[str, Any]],
    losses: Callable[[np.random.Generator, int], Mapping[str, torch.Tensor]],
    steps: int,
    checkpoint: Path | None = None,
    evaluate: Callable[[], Mapping[str, float]] = dict,
    stopping: EarlyStopping | None = None,
    seed: int = 0,
) -> None:
    """Minimise the sum of `losses`, going on from `checkpoint` if it exists.

    groups: AdamW parameter groups, each with its peak learning rate.
    losses: Of one batch, given a generator and the step from 0. Both depend on the step alone, so a
        resumed run sees the batches that an unbroken one would.
    evaluate: Figures to log at each checkpoint.
    """
    network.to(device()).train()
    optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.01, fused=True)
    peaks = [group["lr"] for group in optimizer.param_groups]
    state: dict[str, Any] = {"step": 0, "best": [], "best_accuracy": -1.0, "best_step": 0}
    state["mean"] = [p.detach().clone() for p in network.parameters()] if stopping else []
    if checkpoint and checkpoint.exists():
        state |= torch.load(checkpoint, map_location=device(), weights_only=True)
        network.load_state_dict(state["network"])
        optimizer.load_state_dict(state["optimizer"])
        logger.info("going on from step %d", state["step"])
    recent: dict[str, list[float]] = defaultdict(list)
    saved = time.monotonic()
    for step in tqdm(
        range(state["step"] + 1, steps + 1), unit=" steps", delay=1, leave=False, disable=None
    ):
        if stopping and step - state["best_step"] > stopping.every * stopping.patience:
            break
        rate = min(1.0, step / (_WARMUP * steps), (steps + 1 - step) / (_DECAY * steps))
        for group, peak in zip(optimizer.param_groups, peaks, strict=True):
            group["lr"] = peak * rate
        rng = np.random.default_rng([seed, step])
        torch.manual_seed(rng.integers(1 << 62))
        parts = losses(rng, step - 1)
        torch.stack(list(parts.values())).sum().backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1.0, foreach=True)
        optimizer.step()
        optimizer.zero_grad()
        for mean, parameter in zip(state["mean"], network.parameters(), strict=False):
            mean.lerp_(parameter.detach(), 1 / min(step, stopping.every if stopping else 1))
        for name, loss in parts.items():
            recent[name].append(loss.item())
        is_measured = stopping and step % stopping.every == 0
        if not is_measured and step < steps and time.monotonic() - saved < _CHECKPOINT_SECONDS:
            continue
        network.eval()
        with torch.no_grad():
            figures = {name: float(np.mean(values)) for name, values in recent.items()}
            figures.update(evaluate())
            if stopping and is_measured:
                figures["accuracy"] = accuracy = stopping.accuracy(state["mean"])
                if accuracy >= state["best_accuracy"]:
                    state |= {
                        "best": copy.deepcopy(state["mean"]),
                        "best_accuracy": accuracy,
                        "best_step": step,
                    }
        network.train()
        state |= {
            "step": step,
            "network": network.state_dict(),
            "optimizer": optimizer.state_dict(),
        }
        if checkpoint:
            _save(state, checkpoint)
        report = " ".join(f"{name}={value:.3f}" for name, value in figures.items())
        with tqdm.external_write_mode():
            logger.info("step %d of %d: %s", step, steps, report)
        recent.clear()
        saved = time.monotonic()
    for best, parameter in zip(state["best"], network.parameters(), strict=False):
        parameter.detach().copy_(best)
    network.eval()
