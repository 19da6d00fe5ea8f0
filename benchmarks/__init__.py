"""Timings and error counts beside the peers. Run each as `python -m benchmarks.NAME`."""
