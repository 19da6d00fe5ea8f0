"""The lab's demo filter, data/demo/ratio.model, which build_demo_models.py writes."""

from collections import Counter
from collections.abc import Sequence

from classifier import Classifiable
from models import RatioFilter

# A word in one or two mails says more about those mails than about spam. Three words in four
# are that rare.
MIN_MAILS = 3


def build(data: Sequence[Classifiable], labels: Sequence[str]) -> RatioFilter:
    """A filter trained on these mails, without the words that fewer than MIN_MAILS hold."""
    full = RatioFilter(data, labels)
    holding: Counter[str] = Counter()
    for counts in full.holding.values():
        holding.update(counts)
    kept = {
        label: {word: count for word, count in counts.items() if holding[word] >= MIN_MAILS}
        for label, counts in full.holding.items()
    }
    return RatioFilter.from_counts(full.mails, kept)
