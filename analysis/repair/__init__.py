"""Finds the slips that explain the errors of a replay."""
