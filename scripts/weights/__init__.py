"""The steps that rebuild the bundled weights: `python -m scripts.weights --help`."""
