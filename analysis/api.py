"""The calls that do what the commands of the same names do."""

from blotbook.analysis.batch.analyze import analyze
from blotbook.analysis.batch.check import check
from blotbook.analysis.batch.find import find
from blotbook.analysis.batch.standings import standings
from blotbook.analysis.batch.study import study
from blotbook.analysis.hints.hint import hint

__all__ = ["analyze", "check", "find", "hint", "standings", "study"]
