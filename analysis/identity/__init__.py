"""Which names are one player, and which records are one match."""
