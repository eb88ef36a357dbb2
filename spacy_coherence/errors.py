"""The error that the package raises for input it cannot use."""


class CoherenceError(ValueError):
    """Bad input or settings. The message names the cause and, where one exists, the remedy."""
