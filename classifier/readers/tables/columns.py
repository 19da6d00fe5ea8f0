"""Choosing a table's columns: those that the user names, else the model's, else by guessing."""

from attrs import evolve

from classifier import modelfile
from classifier.errors import Advice, IllegalArgumentException, Setting
from classifier.readers.record import Options
from classifier.readers.tables import guessing, names
from classifier.readers.tables.choice import Choice, Column, listed
from classifier.readers.tables.contents import Contents, Kind
from classifier.readers.tables.table import SAMPLE_ROWS, Table


def choose(table: Table, options: Options) -> Choice:
    """Raises IllegalArgumentException, naming the setting that settles it, where it is unclear."""
    columns, trained = _columns(table, options), options.remembered
    by_key = {names.key(column.title): column for column in columns}
    is_weather = all(key in by_key for key in names.WEATHER)
    features = [_named(table, columns, name) for name in options.columns]
    features = features or _remembered(table, columns, trained)
    taken = {column.index for column in features}

    label: Column | None
    if options.label:
        label = _named(table, columns, options.label)
    elif trained and trained.label and names.key(trained.label) in by_key:
        label = by_key[names.key(trained.label)]
    elif is_weather and names.WEATHER_LABEL in by_key:
        label = by_key[names.WEATHER_LABEL]
    else:
        label = guessing.label(table, [c for c in columns if c.index not in taken], options)
    if options.needs_labels and label and label.index in taken:
        raise IllegalArgumentException(
            Advice(
                f"{table.name}: the labels and the data are in the same column",
                "change {} or {}",
                Setting("label"),
                Setting("columns"),
            )
        )

    if is_weather and not features:
        return Choice(label, "weather", [by_key[key] for key in names.WEATHER])
    others = [column for column in columns if column is not label]
    if trained and trained.features and trained.kind != "weather" and not options.columns:
        # The model says what kind they are, since even a text may be all digits.
        return Choice(label, trained.kind, features or _stand_in(table, others, trained, options))
    features = features or guessing.features(table, others)
    is_numeric = all(column.cells.kind is Kind.NUMBERS for column in features)
    is_one_text = len(features) == 1 and names.is_text(features[0].title)
    if is_numeric and (options.needs_labels or not is_one_text):
        return Choice(label, "numbers", features)
    return Choice(label, "text", features)


def _columns(table: Table, options: Options) -> list[Column]:
    if options.partly_labelled:  # Its few labels may stand anywhere.
        sample = table.sample(limit=None)
    elif options.needs_labels and not (options.label or any(map(names.is_label, table.header))):
        # In a file sorted by label, the first rows do not show which column varies like one.
        sample = table.sample(step=sum(1 for _ in table.rows()) // SAMPLE_ROWS + 1)
    else:
        sample = table.sample()
    answers = names.answers(table.header)
    columns = []
    for index, cells in enumerate(sample):
        name, contents = table.header[index], Contents.of(cells)
        # pandas writes its row numbers under an empty name.
        is_id = names.is_id(name) if name else contents.kind is Kind.NUMBERS and any(table.header)
        columns.append(Column(index, table.title(index), is_id or index in answers, contents))
    return columns


def _named(table: Table, columns: list[Column], name: str) -> Column:
    for matches in (
        [column for column in columns if column.title == name.strip()],
        [column for column in columns if names.key(column.title) == names.key(name)],
        [column for column in columns if str(column.index + 1) == name.strip()],
    ):
        if len(matches) == 1:
            return matches[0]
    raise IllegalArgumentException(
        f"{table.name}: no one column is named {name!r}; give a number from 1, or one of: "
        + listed(columns)
    )


def _remembered(
    table: Table, columns: list[Column], trained: modelfile.Columns | None
) -> list[Column]:
    """The model's own columns, spelled as it spells them, if the table has them all."""
    if trained is None or trained.kind == "weather":
        return []
    positions = trained.pick(table.header) or []
    pairs = zip(positions, trained.features, strict=False)
    return [evolve(columns[position], title=title) for position, title in pairs]


def _stand_in(
    table: Table, columns: list[Column], trained: modelfile.Columns, options: Options
) -> list[Column]:
    """The table's only text, for a model whose own columns are not there."""
    usable = [column for column in columns if not column.is_aside]
    worded = [c for c in guessing.with_words(usable) if not names.is_proper_name(c.title)]
    texts = [
        c for c in usable if names.is_text(c.title) or (c in worded and guessing.is_phrases(c))
    ]
    if len(trained.features) > 1:  # Any other phrases may be one of its columns, renamed.
        texts += [c for c in worded if c not in texts and c.cells.words >= guessing.PHRASE_WORDS]
    texts = texts or worded
    present = set(map(names.key, table.header))
    missing = [name for name in trained.features if names.key(name) not in present]
    # A Body whose Subject was left behind is only half of what the model knows.
    is_partial = len(missing) < len(trained.features) and len(table.header) > 1
    if trained.kind == "text" and len(texts) == 1 and not is_partial:
        if len(trained.features) > 1:
            options.note(f"{table.name}: the model was trained on {', '.join(trained.features)}")
        return texts
    raise IllegalArgumentException(
        Advice(
            f"{table.name}: the model was trained on {', '.join(trained.features)}, and this table "
            f"has no one column named {' or '.join(missing or trained.features)}",
            "rename its columns ({}), or name them with {}",
            listed(columns),
            Setting("columns"),
        )
    )
