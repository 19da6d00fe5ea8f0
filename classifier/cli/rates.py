"""A share, as the user types it."""

import math

import click


def parse(context: click.Context, parameter: click.Parameter, text: str | None) -> float | None:
    """The callback for an option that takes 0.01 or 1%."""
    if text is None:
        return None
    try:
        rate = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        rate = math.nan
    if not 0 <= rate <= 1:
        raise click.BadParameter("give a share from 0 to 1, such as 0.01 or 1%.")
    return rate
