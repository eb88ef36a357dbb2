"""The `spacy-coherence` command: its subcommands, file input and table output."""
