"""Sample records. The players are fictional."""
