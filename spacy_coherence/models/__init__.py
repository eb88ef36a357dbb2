"""Coherence models, all behind one interface, and the folders they are saved in."""
