"""The language server, which shows the referee's findings in an editor."""
