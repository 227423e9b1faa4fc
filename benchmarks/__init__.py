"""Benchmarks; run `python -m benchmarks --help` from the checkout."""
