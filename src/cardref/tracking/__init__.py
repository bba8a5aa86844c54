"""Which card moved where, by whose hand, and how probable that is. It knows no game."""
