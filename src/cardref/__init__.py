"""A camera referee for card games played with a real deck.

The command line, `cardref.referee` and `cardref.api` are public. Every other module is private.
"""
