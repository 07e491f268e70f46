"""Says in words why one choice is better than another."""
