"""Measurements of speed and accuracy. Not installed."""
