"""The papers' neural models. They score with numpy, and `training.networks` trains them."""
