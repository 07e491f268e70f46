"""What a net sees of a checkers position."""
