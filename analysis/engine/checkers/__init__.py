"""Compiled moves, features and search for the games played with checkers."""
