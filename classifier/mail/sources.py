"""What `learn` makes of records and of paths: corrections, folders, or a whole account."""

import os
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from attrs import evolve

from classifier import readers
from classifier.files import PathLike
from classifier.labels import as_ham_or_spam
from classifier.mail.store.staging import Staging
from classifier.mail.store.stored_mail import raw_mail
from classifier.mail.survey import Progress, Survey
from classifier.readers import Options, Record
from classifier.readers.mailboxes import accounts, mbox, roles
from classifier.readers.mailboxes.account import Account
from classifier.readers.mailboxes.roles import Role

# Up to this many mail files on a command line are each named. More come from a shell's wildcard.
_MAX_NAMED = 10


def stage_records(staging: Staging, records: Iterable[Record], spam_label: str | None) -> None:
    """Stage labelled mails that lie in no folder. One that comes alone is a correction."""
    mails = _staged(staging, records, spam_label)
    for identity, label in mails:
        if len(mails) == 1:
            staging.news[identity].named = label
        else:
            staging.news[identity].listed += (label,)


def stage_paths(
    survey: Survey,
    staging: Staging,
    paths: Sequence[PathLike],
    options: Options,
    progress: Progress | None,
) -> None:
    """Stage the mail at each path. `options.given` is its label, unless it brings its own."""
    options = evolve(options, expects_mail=True)
    for path in map(os.path.expanduser, paths):
        if account := _account(path, options):
            survey.account(account, progress)
            continue
        records = _counted(readers.read(path, options), progress)
        first = list(islice(records, 2))
        if len(first) == 1 and len(paths) <= _MAX_NAMED and not os.path.isdir(path):
            stage_records(staging, first, None if options.given else options.spam_label)
        else:
            name = f"standard input as {options.given}" if path == "-" else os.path.realpath(path)
            spam_label = None if options.given else options.spam_label
            survey.file(name, _staged(staging, chain(first, records), spam_label))


def described(account: Account) -> list[str]:
    """What each of the account's folders is taken for, a line for each purpose."""
    purposes: dict[str, list[str]] = {"Ham": [], "Spam": [], "Correspondents": [], "Left out": []}
    for folder in account.folders():
        label = (folder.role.label or "left out").capitalize()
        purposes["Correspondents" if folder.role is Role.SENT else label].append(folder.name)
    return [f"{purpose}: {', '.join(names)}" for purpose, names in purposes.items() if names]


def _account(path: str, options: Options) -> Account | None:
    if not (os.path.isdir(path) or os.path.isfile(path)):
        return None
    if options.given:
        if _is_saved_mail(path):
            return None
        return accounts.one_folder(path, options.given, options.note)
    if account := accounts.find(path, options.note, options.spam_label):
        for line in described(account):
            options.note(line)
    return account


def _is_saved_mail(path: str) -> bool:
    """Whether it is a file of one mail, which its `From ` line does not make a folder."""
    if not os.path.isfile(path) or roles.of_name(os.path.basename(path)):
        return False
    with open(path, "rb") as file:
        return len(list(islice(mbox.split(file), 2))) == 1


def _staged(
    staging: Staging, records: Iterable[Record], spam_label: str | None
) -> list[tuple[bytes, str]]:
    """Hold the records' text, and return each one's identity with "ham" or "spam"."""
    mails = []
    for record in records:
        label = record.true_label().strip().casefold()
        if raw := raw_mail(record):  # An empty mbox or file is no mail.
            mails.append((staging.keep(raw, record.source), label))
    meaning = as_ham_or_spam({label for _, label in mails}, spam_label)
    return [(identity, meaning[label]) for identity, label in mails]


def _counted(records: Iterable[Record], progress: Progress | None) -> Iterator[Record]:
    for count, record in enumerate(records, 1):
        yield record
        if progress:
            progress(count, 0)
