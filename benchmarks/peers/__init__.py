"""`ngram` beside bogofilter, scikit-learn and fastText: `python -m benchmarks.peers`."""
