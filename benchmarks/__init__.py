"""`python -m benchmarks` measures speed and memory. The studies of accuracy run as `python -m benchmarks.<name>`."""
