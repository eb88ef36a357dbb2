"""Models of which words follow which, and of topics."""
