"""Speaks the referee's calls."""
