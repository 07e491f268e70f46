"""Draws the board as SVG, for pages and for diagrams of their own."""
