"""Says and prints the referee's calls."""
