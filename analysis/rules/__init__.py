"""The rules of every variant, in plain Python that can say what is wrong."""
