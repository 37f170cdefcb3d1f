"""Transformers: senseshift's own under ONNX Runtime, and any other under torch."""
