"""One frame in, the cards in it out."""
