"""Asks a player's mistakes again, and remembers the answers."""
