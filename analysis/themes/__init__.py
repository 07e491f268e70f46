"""What kind of position, decision or mistake something is."""
