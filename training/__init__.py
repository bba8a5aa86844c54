"""Synthetic scenes, simulated games and the recipe for the shipped models. Not installed."""
