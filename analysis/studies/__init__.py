"""What many matches show of a player."""
