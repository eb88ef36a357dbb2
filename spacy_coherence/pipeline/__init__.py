"""The spaCy components, and what they leave on a Doc."""
