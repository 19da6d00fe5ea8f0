"""Finding wrong labels: `held_out` scores each example unseen, and `ranking` judges its label."""

from classifier.audit.ranking import Doubt, Review, doubts, rank, review, reviews

__all__ = ["Doubt", "Review", "doubts", "rank", "review", "reviews"]
