"""Grades the decisions of a replay."""
