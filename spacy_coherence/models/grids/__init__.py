"""The entity grid and its descendants."""
