"""Turns what a camera saw into the actions of a game, and times the calls."""
