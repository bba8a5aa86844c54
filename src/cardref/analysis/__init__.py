"""What a game record says about how the game was played."""
