"""Refereeing as it happens: the cameras, the game in front of one, and what the players change."""
