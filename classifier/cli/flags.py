"""The flags that stand for the library's settings, so that a cure names what a user can type."""

from classifier.errors import Setting

# Any other setting's flag is its own name.
_FLAGS = {"classifier": "-c", "columns": "--column", "directory": "--store"}


def spell(setting: Setting) -> str:
    """The flag, with its value if the setting has one: `--header 0`."""
    if setting.name == "given":
        return f"--{setting.value}"
    flag = _FLAGS.get(setting.name, f"--{setting.name.replace('_', '-')}")
    return flag if setting.value is None else f"{flag} {setting.value}"
