"""`classifier tune`."""

import click
from attrs import asdict

from classifier.cli import options, output, rates


@click.command("tune")
@options.model
@options.plugin
@options.labelled_inputs
@click.option(
    "--max-ham-lost",
    metavar="RATE",
    callback=rates.parse,
    help="Also find the best that loses at most this share.",
)
@options.as_json
@options.scheduler
def command(
    inputs: options.Inputs,
    model_path: str | None,
    store: str | None,
    name: str | None,
    max_ham_lost: float | None,
    as_json: bool,
    scheduler: str | None,
) -> None:
    """Find the thresholds that catch all spam, or lose no ham.

    Give it data that the model was not trained on.

    \b
    Example:
      classifier tune sample:data/emails/test.csv -m sample:data/demo/ratio.model --max-ham-lost 1%
    """
    from classifier import bulk, thresholds
    from classifier.evaluation import Evaluation
    from classifier.parallel import Workers

    model = options.load_model(model_path, store, name)
    with Workers(scheduler) as workers:
        evaluation = Evaluation.of(bulk.predict(model, inputs.records(model), workers))
    output.note_merged(evaluation.merged)
    log_odds, is_spam = evaluation.odds(inputs.options.spam_label)
    catch_all, lose_none = thresholds.find(log_odds, is_spam)
    found = {"catch_all_spam": catch_all, "lose_no_ham": lose_none}
    if max_ham_lost is not None:
        found["max_ham_lost"] = thresholds.losing_at_most(max_ham_lost, log_odds, is_spam)
    hams, spams = is_spam.count(False), is_spam.count(True)
    if as_json:
        goals = {goal: asdict(threshold) for goal, threshold in found.items()}
        click.echo(output.json_line({"hams": hams, "spams": spams, **goals}))
        return
    rows = [
        [
            goal.replace("_", " "),
            f"--threshold {t.odds}",
            f"{t.ham_lost} of {hams}",
            f"{t.spam_missed} of {spams}",
        ]
        for goal, t in found.items()
    ]
    output.table([["goal", "use", "ham lost", "spam missed"], *rows], left=2)
