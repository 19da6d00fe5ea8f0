"""How `explain --store` prints a mail's verdict and its grounds."""

from collections.abc import Iterable

import click

from classifier.cli import output, reasons, report
from classifier.mail import Judge
from classifier.mail.judge import Grounds
from classifier.mail.store.stored_mail import raw_mail
from classifier.mail.verdict import REQUIRED
from classifier.printable import visible
from classifier.readers import Record
from classifier.scores import finite

_RULES = {
    "allowed": "You have allowed its sender.",
    "blocked": "You have blocked its sender.",
    "correspondent": "It would be spam, but you have written to its sender.",
    "like_learned": "It is like a mail that you have just corrected.",
}


def explain(store: str, records: Iterable[Record], top: int, as_json: bool) -> None:
    """Print each mail's verdict as `filter` gives it, what decided, and the model's evidence."""
    with Judge(store) as judge:
        for record in records:
            (_show_json if as_json else _show)(record.source, judge.grounds(raw_mail(record)), top)


def _show(source: str, grounds: Grounds, top: int) -> None:
    verdict = grounds.verdict
    click.echo(verdict.label + ("" if source == report.TYPED else f"\t{visible(source)}"))
    click.echo(f"  score={verdict.score:.1f} required={REQUIRED:.1f} tests={verdict.tests}")
    click.echo(f"  {visible(_cause(grounds))}")
    if grounds.model:
        reasons.show(grounds.model, grounds.email, top)


def _show_json(source: str, grounds: Grounds, top: int) -> None:
    verdict, model = grounds.verdict, grounds.model
    fields: dict[str, object] = {"source": source, "label": verdict.label, "score": verdict.score}
    fields |= {"tests": verdict.tests, "cause": _cause(grounds)}
    if model:
        fields["scores"] = finite(model.scores(grounds.email))
        fields |= reasons.fields(model, grounds.email, top)
    click.echo(output.json_line(fields))


def _cause(grounds: Grounds) -> str:
    verdict, cutoffs = grounds.verdict, grounds.cutoffs
    if verdict.trouble or cutoffs is None:
        return _RULES.get(verdict.rule) or f"It was not scored: {verdict.trouble}."
    if verdict.learned or verdict.rule:
        decided = _RULES.get(verdict.rule, f"The store has learned this mail as {verdict.label}.")
        return f"{decided} The model's evidence does not decide."
    return (
        f"The total below decides. As log odds of spam, the spam cut-off is {cutoffs.spam:.2f} "
        f"and the ham cut-off is {cutoffs.ham:.2f}."
    )
