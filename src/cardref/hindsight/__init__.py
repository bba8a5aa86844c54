"""Hindsight: what a whole record shows of each move in it, which a live referee cannot know."""
