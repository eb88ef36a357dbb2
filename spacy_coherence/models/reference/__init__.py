"""Models of how things are referred to: first mentions and pronouns."""
