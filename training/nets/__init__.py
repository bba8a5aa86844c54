"""The networks, their training data and their training loop."""
