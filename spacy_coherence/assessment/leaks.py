"""The control tokens of chat models, left in a text."""

import re
from collections.abc import Iterator, Sequence

from ..syntax.blocks import Block, Kind
from .loops import Page
from .results import Issue

_TOKEN = re.compile(
    r"<[|｜][\w▁ /.-]{2,40}[|｜]>|\[/?INST\]|<</?SYS>>|<(?:start|end)_of_turn>|<extra_id_\d{1,2}>"
    r"|<(?:eos|bos|pad)>|</s>"
    r"|(?<=\n)### ?(?:Human|User|Assistant):"
)
_QUOTES = "`\"'“‘"
_STRUCK_OUT = re.compile(r"\S\s*<s>")
_CONFIDENCE = 0.95


def _is_mentioned(page: Page, token: re.Match[str]) -> bool:
    """A token in code or in quotation marks is being talked about."""
    before, after = (
        page.text[token.start() - 1 : token.start()],
        page.text[token.end() : token.end() + 1],
    )
    is_quoted = bool(before and after) and before in _QUOTES and not after.isspace()
    return is_quoted or page.kind_at(token.start()) == Kind.CODE and token.end() < page.end


def leaked_tokens(text: str, blocks: Sequence[Block]) -> Iterator[Issue]:
    """The first use of each. A model that did not stop where it should counts as `cut_off`."""
    page = Page(text, blocks)
    seen = {"</s>"} if "<s>" in text and _STRUCK_OUT.search(text) else set()
    for token in _TOKEN.finditer(text):
        if token[0] not in seen and not _is_mentioned(page, token):
            seen.add(token[0])
            reason = f'"{token[0]}" is a chat model\'s control token, so remove it.'
            yield Issue(None, *token.span(), "cut_off", reason, _CONFIDENCE)
