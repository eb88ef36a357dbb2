"""A launcher in the desktop's menu."""

import shlex
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

NAME = "Coherence"
_ICON = Path(__file__).parent / "static" / "launcher"


def _desktop_entry_word(word: str) -> str:
    """As the Desktop Entry Specification quotes an argument, and then escapes the line's value."""
    for special in '\\"`$':
        word = word.replace(special, f"\\{special}")
    return f'"{word}"'.replace("\\", "\\\\").replace("%", "%%")


def make_shortcut(arguments: Sequence[str]) -> Path:
    """A launcher that runs `serve` with these arguments, in this Python and with no terminal."""
    import pyshortcuts

    # pyshortcuts joins the program and its arguments as they are, so each is quoted here.
    words, python = ["spacy_coherence", "serve", *arguments], sys.executable
    if sys.platform == "win32":
        line, python = subprocess.list2cmdline(words), str(Path(python).with_name("pythonw.exe"))
    else:
        quote = shlex.quote if sys.platform == "darwin" else _desktop_entry_word
        line, python = " ".join(map(quote, words)), quote(python)
    made = pyshortcuts.make_shortcut(
        f"-m {line}",
        name=NAME,
        description="See where a class's essays hold together, and where they break",
        icon=str(_ICON),
        executable=python,
        terminal=False,
        desktop=False,
        startmenu=True,
        macos_app=True,
    )
    return Path(made.startmenu_dir or "/Applications", made.target)
