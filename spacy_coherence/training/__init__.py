"""Training: `any_model` for the models by name, and whatever needs torch."""
