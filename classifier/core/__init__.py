"""Start here: the assignment's classes, its tree format and its Java habits.

`base.py` is the contract of every classifier, and `models/tree.py` is the assignment's tree.
"""
