"""Finds the smallest edit that makes a faulty record legal."""
