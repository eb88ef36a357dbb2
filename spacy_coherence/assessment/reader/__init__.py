"""The reader: a fine-tuned encoder that judges a text as it is written."""
