"""The rules of the games that are played with checkers."""
