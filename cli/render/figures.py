"""The engine's figures as every report gives them, and what they mean."""

from blotbook.analysis.engine.advice import Chances
from blotbook.analysis.rules.variants import Rules

LEGEND = {
    "Equity": (
        "what a choice is worth to the player who makes it, on average. +1 is as good as winning "
        "a single game at the present stake, and −1 as bad as losing one. It allows for gammons, "
        "the cube and the score."
    ),
    "Loss": (
        "the equity given up against the best choice. 0.02 is an error (?) and 0.08 a blunder "
        "(??). A loss that the engine is not sure of is only doubtful (?!). Where the mark is "
        "in doubt, ± gives the standard error."
    ),
    "Wins": "that player's chance of winning this game, if it is played to the end.",
    "G won": "the chance of winning a gammon.",
    "G lost": "the chance of losing a gammon.",
    "Pair and play": (
        "how a loss is split where pairs are held: what the best play of the picked pair loses, "
        "and what the play loses beyond that."
    ),
    "Rating": "500 times the average loss of a decision. Lower is better.",
}
ROUGH = "≈ marks a play that was searched less deeply than the best, and so is not ranked."
AVERAGED = "≈ marks a mean over the re-rolls that a side line leaves unwritten."


def rounded(number: float) -> float:
    """To four places, and never minus zero."""
    return round(number, 4) + 0.0


def chances_json(chances: Chances) -> dict[str, float]:
    return {name: rounded(chance) for name, chance in chances._asdict().items()}


def caveats(rules: Rules, level: str, *, exhaustive: bool) -> list[str]:
    notes = []
    if level == "fast":
        notes.append("Level fast does not look ahead, so it misses or misjudges many mistakes.")
    if not exhaustive:
        notes.append("The search was not exhaustive: a better turn may exist.")
    if rules.house.declared_answers:
        notes.append(
            "The engine cannot know how this table answers: "
            "it answers at no cost, and never charges."
        )
    return notes


def losses_json(parts: dict[str, float]) -> dict[str, float]:
    """`loss` is always `choice_loss` plus `play_loss`. Power-transfer splits the latter further."""
    split = {f"{part}_loss": rounded(loss) for part, loss in parts.items()}
    choice = split.pop("pair_loss", 0.0)
    play = rounded(sum(split.values()))
    for whole in ("cube_loss", "resignation_loss"):
        split.pop(whole, None)
    return {"loss": rounded(choice + play), "choice_loss": choice, "play_loss": play} | split
