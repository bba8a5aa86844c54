"""Sightings over time become moves, each sure or unsure."""
