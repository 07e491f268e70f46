"""The rules of Dice Power Transfer. Rule numbers are those of docs/rules.md."""
