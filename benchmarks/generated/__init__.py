"""The figures of docs/generated.md."""
