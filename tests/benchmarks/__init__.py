"""Measurements of speed and strength, beside a peer where there is one. See docs/dev/benchmarks.md."""
