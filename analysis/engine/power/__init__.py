"""Compiled turns, features and search for Dice Power Transfer."""
