"""The bundled neural model, a light layer over the encoder's sentence vectors."""
