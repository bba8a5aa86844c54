"""Cards, moves and rulings. Standard library only: no pixels and no clock."""
