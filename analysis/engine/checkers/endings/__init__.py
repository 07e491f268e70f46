"""Endings that need no net: bear-off databases, certain results and the solver of races."""
