"""The `.blot` format: its grammar, the parser, syntax errors and the writer."""
