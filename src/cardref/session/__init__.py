"""A sitting at one table: which game is on it, who plays, and what is said around the play."""
