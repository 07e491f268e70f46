"""The vocabulary of backgammon SGF."""

from blotbook.notation.records import BLACK, WHITE, Player

PLAYERS = {"W": WHITE, "B": BLACK}
TAGS = {
    **{"White": "PW", "Black": "PB", "WhiteRating": "WR", "BlackRating": "BR", "Date": "DT"},
    **{"Event": "EV", "Round": "RO", "Site": "PC", "GameName": "GN", "TimeControl": "TM"},
    **{"Annotator": "AN", "Source": "SO"},
}
SETUP_RULES = {"nackgammon": "Nackgammon", "hypergammon": "Hypergammon3"}

# Points are lettered from White's 1-point.
_LETTERS = {WHITE: "zabcdefghijklmnopqrstuvwxy", BLACK: "zxwvutsrqponmlkjihgfedcbay"}


def place_of(letter: str, player: Player) -> int:
    return _LETTERS[player].index(letter)


def letter_of(place: int, player: Player) -> str:
    return _LETTERS[player][place]
