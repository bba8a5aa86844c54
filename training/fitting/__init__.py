"""Fits the belief's weights, and calibrates the calls, on simulated games."""
