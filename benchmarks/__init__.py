"""Measurements of speed, memory and error rates. Run each as `python -m benchmarks.<name>`."""
