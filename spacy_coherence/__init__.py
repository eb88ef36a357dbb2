"""How coherent an English text is, where it breaks, and why: `nlp.add_pipe("coherence")`."""

from .errors import CoherenceError
from .pipeline import coherence as _registers_the_factories  # noqa: F401
from .pipeline.treebank import read_treebank

__all__ = ["CoherenceError", "read_treebank"]
