"""The one loop from frames to events: which game is on the table, and what is said of it."""
