"""Replays records against the rules, one statement at a time."""
