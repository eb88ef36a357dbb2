"""How coherent an English text is, where it breaks, and why: `nlp.add_pipe("coherence")`."""

from .api import read, score, screen
from .errors import CoherenceError
from .pipeline import coherence as _registers_the_factories  # noqa: F401
from .pipeline.treebank import read_treebank
from .version import __version__

__all__ = ["CoherenceError", "__version__", "read", "read_treebank", "score", "screen"]
