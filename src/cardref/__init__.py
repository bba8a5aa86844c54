"""A camera referee for card games played with a real deck.

The command line and `cardref.referee` are public. Every other module is private to them.
"""
