"""Sentences, trees, heads, the treebank format, and the parser with its encoder."""
