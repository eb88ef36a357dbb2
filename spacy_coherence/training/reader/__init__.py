"""Training the reader, and writing it as ONNX."""
