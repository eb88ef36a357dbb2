"""Mentions, their roles, the entities that they refer to, and the grid."""
