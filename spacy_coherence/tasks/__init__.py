"""Discrimination, insertion, ordering, parser accuracy and agreement with people."""
