"""The engine's saved answers."""
