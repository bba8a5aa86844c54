"""Errors and lines for the terminal."""
