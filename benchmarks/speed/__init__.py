"""Time and memory of every feature, through the interfaces that users call."""
