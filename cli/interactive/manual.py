"""What `help` and `rules` say at the prompt, for the variant that is being played."""

from blotbook.analysis.rules.variants import Rules

_ROLLED_FOR_YOU = "The program rolls, so type only your play."
_A_LINE = "Type one statement a line. The player's letter and the turn number may be left out."
_CHECKERS = """\
  61: 13/7 8/7      a turn. `bar/22` enters, `6/off` bears off, `13/9(2)` moves two
  43 20 10          the same, by where the checkers land"""
_LIST = "  43                a roll alone lists its likeliest plays, each with a letter to pick it"
_PAIRS = """\
  holds 63 44 61    the opening pairs, White's first
  43 20 10 54       a turn ends with its re-roll, here 54. In full, that is `-> 54`"""
_POWER = """\
  The thrown dice are a and b, in the order shown. Type a whole turn, or one action at a time.
  in/20             enter a thrown die: a 5 lands on point 25 - 5 = 20
  20/17             move a die in play by a thrown die's value. `4@20/17` says which die
  a>b               pass a pip from one thrown die to the other. `a>b(2)` passes two
  a>20   20>b       pass a pip to a die in play, or take one from it
  24+22/19          pick up the die on 22 on the way, to hit 19 with the power of both
  high@6            charge the opposing stack on 6. So do low@6, even@6 and odd@6
  bar/21   6/off    come in from the bar, and bear off
  pass              when nothing can move
  53: a>b in/21 in/21   a whole turn: the 5 gives the 3 a pip, and both enter as 4s"""
_OTHERS = """\
  doubles, takes, drops, beavers, resigns, resigns gammon
  # text  or  {text}   a comment"""
_TRANSCRIBING = """\
  ... stands        accept an illegal play that the table let stand
  edit 5            correct turn 5, and keep the turns after it"""
_COMMANDS = """\
Tab completes rolls and moves. Results, scores and headings are filled in.
  hint [ROLL]  ask the engine           undo, redo   take back the last line, or put it back
  play         play the engine's hint   rules        sum up the game
  board        show the board again     explain P14  give a rule, or the rule behind an error
  quit         stop, as Ctrl-D does. Everything is saved"""

_BACKGAMMON_RULES = """\
Each player brings 15 checkers round the board, from their 24-point down to their home, which is
points 6 to 1, and then bears them off. Whoever has borne off all of them wins.

Each die moves one checker, and a double is played four times. You must play as much as you can.
A point with two opposing checkers is blocked. A lone checker can be hit, and must then enter from
the bar before its owner does anything else.

A loser who has borne nothing off loses double, which is a gammon. It is triple if they also have
a checker on the bar or in the winner's home. Before a turn you may double the stake, and the
opponent takes or drops."""
_CHOICE_RULES = """\
In {title} nobody rolls at the start of a turn. Each player holds {pairs} of dice in
full view. You pick one, play it as a roll, and then roll that pair again. So you can see what your
opponent can do next, and you can keep a good pair for when you need it. You may pick a pair that
cannot move. `explain C1` to `explain C12` give the details."""
_POWER_RULES = """\
Your pieces are 15 dice. They start in your boneyard, enter on points 24 to 19, travel down to
points 6 to 1, and are borne off. Whoever has borne off all of them wins. On the board, W5 is a
white die that shows 5. A die's face is its power, and a stack's power is the sum of its faces.

You throw two dice, a and b. Each either enters by its face, so that a 5 lands on 20 and is a 5
there, or moves a die in play by that many points. A thrown double gives each die two goes.

Before you play a thrown die, it may trade pips with the other, or with your dice in play. It only
gives or only takes, no face goes above 6 or below 1, and a die that has traded must be played.
So you can change your throw, and make your stacks stronger.

To land on opposing dice you need at least their power. That sends them all to the bar, from which
they must enter before anything else moves. A moving die may pick up your dice that it passes, to
hit with their power too.

You have three High/Low and three Even/Odd buttons, each good once. Put one on an opposing stack,
and its owner cannot move to or from that point until transfers make every die there fit it. High
is 4 to 6. On the board, buttons are hi, lo, ev and od.

`explain P1` to `explain P30` give the details."""


def help_text(rules: Rules, *, against_engine: bool) -> str:
    blocks = [_ROLLED_FOR_YOU if against_engine else _A_LINE]
    blocks.append(_POWER if rules.family.has_transfers else _CHECKERS)
    if not against_engine:
        blocks += [_LIST, _PAIRS] if rules.variant.pairs else [_LIST]
    blocks += [_OTHERS] if against_engine else [_OTHERS, _TRANSCRIBING]
    if rules.house.declared_answers:
        blocks.append("  answer@17         take the oldest button off your point 17")
    return "\n".join([*blocks, _COMMANDS])


def rules_text(rules: Rules) -> str:
    if rules.family.has_transfers:
        house = ", ".join(rules.house.names)
        return f"{_POWER_RULES}\nThis match has the house rules {house}." if house else _POWER_RULES
    if not rules.variant.pairs:
        return _BACKGAMMON_RULES
    pairs = ("one pair", "two pairs", "three pairs")[rules.variant.pairs - 1]
    return f"{_BACKGAMMON_RULES}\n\n{_CHOICE_RULES.format(title=rules.variant.title, pairs=pairs)}"
