"""Untidy players, playing whole games on video, with the true events."""
