"""The one training loop: schedule, progress and resumable checkpoints."""

import logging
import time
from collections import defaultdict
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import nn

logger = logging.getLogger(__name__)

_CHECKPOINT_SECONDS = 240
_WARMUP = 0.03
_DECAY = 0.6


def device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def half_precision() -> torch.autocast:
    return torch.autocast(device().type, torch.bfloat16)


def train(
    network: nn.Module,
    groups: list[dict[str, Any]],
    losses: Callable[[np.random.Generator], Mapping[str, torch.Tensor]],
    steps: int,
    checkpoint: Path | None = None,
    evaluate: Callable[[], Mapping[str, float]] = dict,
) -> None:
    """Minimise the sum of `losses`, going on from `checkpoint` if it exists.

    groups: AdamW parameter groups, each with its peak learning rate.
    losses: Draws one batch with the generator. That depends on the step alone, so a resumed run
        sees the batches that an unbroken one would.
    evaluate: Figures to log at each checkpoint.
    """
    network.to(device()).train()
    optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.01, fused=True)
    peaks = [group["lr"] for group in optimizer.param_groups]
    done = 0
    if checkpoint and checkpoint.exists():
        state = torch.load(checkpoint, map_location=device(), weights_only=True)
        network.load_state_dict(state["network"])
        optimizer.load_state_dict(state["optimizer"])
        done = state["step"]
    recent: dict[str, list[float]] = defaultdict(list)
    saved = time.monotonic()
    for step in range(done + 1, steps + 1):
        rate = min(1.0, step / (_WARMUP * steps), (steps + 1 - step) / (_DECAY * steps))
        for group, peak in zip(optimizer.param_groups, peaks, strict=True):
            group["lr"] = peak * rate
        parts = losses(np.random.default_rng(step))
        torch.stack(list(parts.values())).sum().backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1.0, foreach=True)
        optimizer.step()
        optimizer.zero_grad()
        for name, loss in parts.items():
            recent[name].append(loss.item())
        if step < steps and time.monotonic() - saved < _CHECKPOINT_SECONDS:
            continue
        if checkpoint:
            checkpoint.parent.mkdir(parents=True, exist_ok=True)
            partial = checkpoint.with_suffix(".partial")
            state = {"network": network.state_dict(), "optimizer": optimizer.state_dict()}
            torch.save({**state, "step": step}, partial)
            partial.replace(checkpoint)
        network.eval()
        with torch.no_grad():
            figures = {name: float(np.mean(values)) for name, values in recent.items()}
            figures.update(evaluate())
        network.train()
        report = " ".join(f"{name}={value:.3f}" for name, value in figures.items())
        logger.info("step %d of %d: %s", step, steps, report)
        recent.clear()
        saved = time.monotonic()
    network.eval()
