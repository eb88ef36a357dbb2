"""Whatever needs torch: training loops, networks and their export to ONNX."""
