"""The figures of docs/model-card.md."""
