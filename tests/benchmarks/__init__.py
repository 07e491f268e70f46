"""Measurements of speed and strength, beside a peer if there is one: see docs/dev/benchmarks.md."""
