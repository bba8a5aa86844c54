"""Where things are: the table's plane, the seats and the piles."""
