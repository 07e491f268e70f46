"""Turns replays and reviews into text, tables, SVG and pages."""
