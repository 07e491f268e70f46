"""What talks to a person: the sittings of `record`, and the questions of `check --fix`."""
