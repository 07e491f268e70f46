"""Other programs' formats, to and from the same records."""
