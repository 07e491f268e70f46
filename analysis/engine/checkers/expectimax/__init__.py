"""Plain backgammon, which is searched by expectimax."""
