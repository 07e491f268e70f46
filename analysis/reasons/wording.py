"""Puts a reason's claims into words."""

from blotbook.analysis.decisions import LEAST_LOSS, Decision, Option
from blotbook.analysis.reasons.claims import Claim, Fact, Gain, Sequel
from blotbook.analysis.reasons.reasons import reason_for
from blotbook.analysis.reasons.replies import MOST_NAMED
from blotbook.analysis.themes.kinds import aways_of
from blotbook.analysis.themes.prospects import BACK, Deed
from blotbook.notation.actions import Pair, pair_name
from blotbook.notation.wording import counted, listed, the_points

# A turn that takes more characters than this to write is called "the better turn" instead.
_LONGEST_NAME = 48
_MIDPOINT = 13
# Each deed's verb, what follows it where a point is named, and what follows it otherwise.
_DEEDS = {
    Deed.WIN: ("bear", "", " off all that is left"),
    Deed.HIT: ("hit", " on {}", ""),
    Deed.ATTACK: ("hit", " on {}", " in the home board"),
    Deed.ENTER: ("enter", "", ""),
    Deed.ANCHOR: ("anchor", " on {}", ""),
    Deed.MAKE: ("make", " {}", " a key point"),
    Deed.ESCAPE: ("free", "", " the last back checker"),
    Deed.RUN: ("free", "", " a back checker"),
    Deed.SAVE_GAMMON: ("save", "", " the gammon"),
    Deed.BEAR_OFF: ("bear", "", " off {}"),
    Deed.MOVE: ("move", "", ""),
}
# `_Speaker.words` fills in the blanks.
_WORDS: dict[Gain | Sequel | Fact, str] = {
    Gain.WINS: "wins the game at once",
    Gain.HITS: "hits on {points}",
    Gain.HITS_TOO: "hits on {points} as well",
    Gain.KEEPS_CONTACT: "keeps contact{race}",
    Gain.BREAKS_CONTACT: "breaks contact{race}",
    Gain.BUILDS_PRIME: "builds a {number}-point prime",
    Gain.KEEPS_PRIME: "keeps a {number}-point prime",
    Gain.MAKES: "makes {anchor}{points}",
    Gain.KEEPS: "keeps {anchor}{points}",
    Gain.RUNS: "runs a back checker to {points}{race}",
    Gain.SPLITS: "splits the back checkers",
    Gain.MOVES_UP: "moves up to {points}",
    Gain.STAYS_BACK: "stays back{race}",
    Gain.CLEARS: "clears {points}",
    Gain.SLOTS: "slots {points}",
    Gain.ADDS_BUILDER: "adds a builder",
    Gain.BURIES_FEWER: "buries fewer checkers on the 1- and 2-points",
    Gain.KEEPS_PAIR: "keeps {the} {pairs} to {do} {when}",
    Gain.SAVES_PAIR: "saves {the} {pairs} for later",
    Gain.TRADES_PAIR: "trades the small {pairs} for a new pair",
    Gain.PREPARES: "lets the {pairs} {do} {when}",
    Gain.SHUTS_OUT: "{other}'s {pairs} cannot {do}",
    Gain.ANSWERS: "answers the charge on {points}",
    Gain.CLOSES_ENTRY: "closes {points} with a charge that {other} cannot answer from the bar",
    Gain.OUTWEIGHS: "has a power of {number} on {points}, where a hit could bring {against}",
    Gain.LEAVES_NO_TARGET: (
        "leaves nothing on {points}, where a power of {number} could be hit by {against}"
    ),
    Gain.WASTES_NO_BUTTON: "does not waste a button on {points}, whose stack fits it already",
    Gain.GAINS_POWER: "ends with {number} more power in play",
    Gain.MORE_WINS: "wins {share:.1%} more games",
    Gain.MORE_GAMMONS: "wins {share:.1%} more gammons",
    Gain.FEWER_GAMMONS: "loses {share:.1%} fewer gammons",
    Gain.FEWER_BACKGAMMONS: "loses {share:.1%} fewer backgammons",
    Sequel.REPLY: "{other} {does} with {pairs}",
    Sequel.STUCK: "{name}'s {pairs} cannot {do}",
    Fact.ONLY_WINS: "At {score} only wins count, and gammons do not.",
    Fact.NO_USE_FOR_GAMMON: "At {score} {name} has no use for a gammon.",
    Fact.NO_FEAR_OF_GAMMON: "At {score} losing a gammon costs {name} no more than losing the game.",
    Fact.GAMMON_GO: "At {score} a gammon is worth more to {name} than it is for money.",
    Fact.GAMMON_SAVE: "At {score} losing a gammon costs {name} more than it does for money.",
    Fact.TOO_GOOD: "{name} is too good to double.",
    Fact.SHOTS: "{name} threatens to hit with {number} rolls in 36.",
    Fact.BOARD: "{other} has {number} on the bar against a {against}-point board.",
    Fact.PRIME: "{other} is behind a {number}-point prime.",
    Fact.ANCHOR: "{name} has an advanced anchor.",
    Fact.CAN_HIT: "{name} threatens to hit.",
    Fact.POWER: "{name} has a power of {number} in play, and {other} {against}.",
}


def _place(points: tuple[int, ...]) -> str:
    return the_points([*points]) if points else ""


def _deed(claim: Claim, ending: str = "") -> str:
    verb, at_points, anywhere = _DEEDS[claim.deed or Deed.MOVE]
    rest = at_points.format(_place(claim.points)) if claim.points else anywhere.format(claim.number)
    return verb + ending + rest


def _roll_names(pairs: tuple[Pair, ...]) -> list[str]:
    """Such as "any 6", "51" and "42"."""
    dice = [d for d in range(6, 0, -1) if all((max(d, e), min(d, e)) in pairs for e in range(1, 7))]
    rest = [pair_name(pair) for pair in pairs if {*pair}.isdisjoint(dice)]
    return [*(f"any {die}" for die in dice), *rest]


def _more_rolls(claim: Claim) -> str:
    does, often, names = _deed(claim, "s"), counted(claim.number, "roll"), _roll_names(claim.pairs)
    if claim.against:
        return (
            f"{does} with {often} in 36 instead of {claim.against}, among them {listed(names[:3])}"
        )
    if len(names) > MOST_NAMED:
        return f"{does} with {often} in 36, such as {listed(names[:3])}"
    return f"{does} with {listed(names, 'or')}, which is {often} in 36"


def _key_pair(claim: Claim, holder: str) -> str:
    is_good, nature = claim.share > 0, ""
    if claim.deed:
        nature = f", which {'can' if is_good else 'cannot'} {_deed(claim)}"
    elif claim.against:
        nature = f", which is worth {'' if is_good else 'only '}{counted(claim.against, 'pip')}"
    return (
        f"The pair that matters most is {holder}'s {pair_name(claim.pairs[0])}{nature}: {holder} "
        f"wins about {abs(claim.share):.0%} {'more' if is_good else 'fewer'} games with it than "
        "with an average pair."
    )


def _chances(decision: Decision, name: str, take_point: float, score: str) -> str:
    chances = decision.played.chances
    needs = f", and needs about {take_point:.0%} to take{score and f' at {score}'}"
    return (
        f"{name} wins {chances.win:.0%} of games, with {chances.win_gammon:.0%} gammons for and "
        f"{chances.lose_gammon:.0%} against{needs if take_point else ''}."
    )


def _race(lead: int) -> str:
    return f" while {abs(lead)} pips {'ahead' if lead > 0 else 'behind'}" if lead else ""


def words(claim: Claim, decision: Decision, names: tuple[str, str]) -> str:
    """A gain follows the play's name, a sequel is a clause, and a fact is a sentence."""
    table, number, against = decision.event.before, claim.number, claim.against
    about = decision.player.opponent if claim.is_theirs else decision.player
    name, other, aways = names[about], names[about.opponent], aways_of(table.seen_by(about))
    score, more = "{}-away {}-away".format(*aways) if aways else "", number - against
    match claim.kind:
        case Gain.ENTERS:
            return "enters more from the bar" if against else "enters from the bar"
        case Gain.BEARS_OFF:
            return f"bears off {more} more" if against else f"bears off {more}"
        case Gain.FREES:
            freed = "back checkers" if number > 1 else "last back checker"
            return f"frees the {freed}" + (f", with a lead of {against} pips" if against else "")
        case Gain.RUNS if claim.points == (_MIDPOINT,):
            return f"runs a back checker to the midpoint{_race(against)}"
        case Gain.FEWER_BLOTS:
            left = counted(number, "blot") if number else "no blot"
            return f"leaves {left} in the line of fire instead of {against}"
        case Gain.COMES_HOME:
            return f"brings {counted(number, 'more checker')} home"
        case Gain.GAINS_PIPS:
            return f"gains {counted(number, 'pip')} in the race"
        case Gain.SAVES_BUTTONS:
            return f"saves {counted(number, 'button')} for later"
        case Gain.SAVES_FOR_THE_BAR:
            return f"saves {counted(number, 'button')} for when {other} is on the bar"
        case Gain.FREEZES:
            cost = counted(number, "pip")
            return f"freezes the stack on {_place(claim.points)} until {other} passes {cost}"
        case Gain.HITS | Gain.HITS_TOO if number:
            pips = counted(number, "more pip")
            return f"sends {other} back {pips} by hitting on {_place(claim.points)}"
        case Sequel.MORE_ROLLS:
            return f"{other} {_more_rolls(claim)}"
        case Sequel.COSTLY_ROLLS:
            rolls = listed(_roll_names(claim.pairs), "or")
            return f"most of the loss comes when {other} rolls {rolls}"
        case Fact.FREE_DOUBLE:
            when = "The Crawford game is over, and losing" if table.cube.value == 1 else "Losing"
            return f"{when} this game loses the match anyway, so doubling costs {name} nothing."
        case Fact.UNLIKE_MONEY:
            action = decision.played.text
            action = action if action == "no double" else f"a {action}"
            return f"For money this would be {action}, but the score is {score}."
        case Fact.CHANCES:
            return _chances(decision, name, claim.share, score)
        case Fact.RACE:
            return f"{name} has {counted(number, 'pip')} to go, and {other} {against}."
        case Fact.KEY_PAIR:
            return _key_pair(claim, name)
    return _WORDS[claim.kind].format(
        number=number,
        against=against,
        share=claim.share,
        points=_place(claim.points),
        pairs=listed(map(pair_name, claim.pairs)) if claim.pairs else "",
        name=name,
        other=other,
        score=score,
        race=_race(against),
        anchor="the anchor on " if len(claim.points) == 1 and claim.points[0] > BACK else "",
        the="another" if claim.pairs and table.hand.count(claim.pairs[0]) > 1 else "the",
        do=_deed(claim),
        does=_deed(claim, "s"),
        when=f"if {other} hits" if claim.if_hit else "next turn",
    )


def _name(option: Option, role: str) -> str:
    return str(option) if len(str(option)) <= _LONGEST_NAME else f"{role} turn"


def sequel_text(claims: list[Claim], decision: Decision, names: tuple[str, str]) -> str:
    sequels = (each for each in claims if isinstance(each.kind, Sequel))
    return ", and ".join(words(each, decision, names) for each in sequels)


def reason(decision: Decision, names: tuple[str, str], best_name: str = "") -> str:
    claims = reason_for(decision).claims
    sentences = [words(each, decision, names) for each in claims if isinstance(each.kind, Fact)]
    if gains := {c: words(c, decision, names) for c in claims if isinstance(c.kind, Gain)}:
        then = [text for claim, text in gains.items() if claim.kind is Gain.SHUTS_OUT]
        own = [text for text in gains.values() if text not in then]
        best_name = best_name or _name(decision.best, "The better")
        does = listed(own) if own else "is the play after which"
        sentences.append(f"{best_name} {(', and ' if own else ' ').join([does, *then])}.")
    if follows := sequel_text(claims, decision, names):
        sentences.append(f"After {_name(decision.played, 'the worse')}, {follows}.")
    return " ".join(sentences)


def named_losses(parts: dict[str, float]) -> list[str]:
    """Such as "pair 0.050", for each part that does not round to nothing."""
    return [f"{part} {loss:.3f}" for part, loss in parts.items() if loss >= LEAST_LOSS]


def verdict(decision: Decision, names: tuple[str, str]) -> str:
    """Such as "44: 8/4(2) 13/9(2) is better by 0.061 (pair 0.050, play 0.011)", and the reason."""
    parts = named_losses(decision.parts)
    split = f" ({', '.join(parts)})" if len(parts) > 1 else ""
    best = str(decision.best)
    if decision.kind != "play":
        gerunds = {"no double": "Not doubling", "double": "Doubling", "play on": "Playing on"}
        best = gerunds.get(best, f"A {best}")
    why = reason(decision, names, "It")
    return f"{best} is better by {decision.loss_text}{split}. {why}".strip()
