"""The jobs that go through many records, one for each command."""
