"""The assignment's client. Edit the four constants as in Java, then run `python client.py`."""

from classifier import Email, Weather  # noqa: F401 - Weather is here for CONVERTER.
from classifier.cli import menu

TRAIN_FILE = "data/emails/train.csv"
TEST_FILE = "data/emails/test.csv"
LABEL_INDEX = 0
CONVERTER = Email.toClassifiable

if __name__ == "__main__":
    menu.start(
        train_file=TRAIN_FILE, test_file=TEST_FILE, label_index=LABEL_INDEX, converter=CONVERTER
    )
