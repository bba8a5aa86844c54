"""Renders cards, hands and a camera's faults, for still scenes and for whole games."""
