"""What the engine's figures mean, in the words of every page and article."""

LEGEND = {
    "Equity": (
        "what a choice is worth to the player who makes it, on average. +1 is as good as winning "
        "a single game at the present stake, and −1 as bad as losing one. It allows for gammons, "
        "the cube and the score."
    ),
    "Loss": "the equity given up against the best choice. 0.02 is an error and 0.08 a blunder.",
    "Wins": "that player's chance of winning this game, if it is played to the end.",
    "Rating": "500 times the average loss of a decision. Lower is better.",
}
AVERAGED = "≈ marks a mean over the re-rolls that a side line leaves unwritten."
