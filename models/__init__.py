"""The shipped ONNX weights and their loader. MODEL_CARD.md describes them."""
