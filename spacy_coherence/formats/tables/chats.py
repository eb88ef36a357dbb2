"""Conversations with a language model: the last answer, and the turn that it answers."""

import json
from typing import Any, NamedTuple

from ...errors import CoherenceError

CHAT_NAMES = ("messages", "conversations", "conversation")
_ASSISTANTS = frozenset({"assistant", "gpt", "chatgpt", "model", "bot", "ai", "bard", "bing"})
_USERS = frozenset({"user", "human"})


class Exchange(NamedTuple):
    prompt: str | None
    answer: str


def is_chat(cell: Any) -> bool:
    """A list of turns, with `role` and `content` or, as in ShareGPT, `from` and `value`."""
    if not isinstance(cell, list) or not cell:
        return False
    return all(isinstance(turn, dict) and _speaker(turn) for turn in cell)


def _speaker(turn: dict[str, Any]) -> str:
    role = turn.get("role") or ("value" in turn and turn.get("from"))
    return role.lower() if isinstance(role, str) else ""


def _words(content: Any) -> str:
    """A turn's text. Its content may be parts, of which pictures and tool calls have none."""
    if isinstance(content, list):
        return "\n\n".join(filter(None, map(_words, content)))
    if isinstance(content, dict):
        return _words(content.get("text"))
    return content if isinstance(content, str) else ""


def _said(turn: dict[str, Any]) -> str:
    return _words(turn.get("content") or turn.get("value") or turn.get("parts"))


def as_chat(cell: Any) -> list[dict[str, Any]] | None:
    """A cell's turns, if it has any. In a CSV file or a workbook they are written as JSON."""
    if isinstance(cell, str) and cell.startswith("[{"):
        try:
            cell = json.loads(cell)
        except (ValueError, RecursionError):
            return None
    return cell if is_chat(cell) else None


def last_request(turns: list[dict[str, Any]]) -> str | None:
    """What the user last said. A tool's result, which may come later, is not what is answered."""
    requests = (_said(turn) for turn in reversed(turns) if _speaker(turn) in _USERS)
    return next(filter(str.strip, requests), None)


def last_exchange(turns: list[dict[str, Any]]) -> Exchange:
    answers = [k for k, turn in enumerate(turns) if _speaker(turn) in _ASSISTANTS]
    if not answers:
        raise CoherenceError("its conversation has no turn of the assistant's")
    return Exchange(last_request(turns[: answers[-1]]), _said(turns[answers[-1]]))
