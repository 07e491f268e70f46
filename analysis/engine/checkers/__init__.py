"""The games played with checkers: the state, the moves and the evaluation that they share."""
