"""How far a text answers its prompt. None of it enters the coherence score."""
