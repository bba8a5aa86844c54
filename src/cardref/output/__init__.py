"""What the referee has found, as JSON, as words and as pictures that keep hands secret."""
