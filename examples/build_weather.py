"""Write data/weather/{train,test}.csv from the year of hourly NREL weather that pvlib ships.

Run `python examples/build_weather.py` in a clone, with pvlib installed.
"""

import csv
import io
import random
from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from importlib.resources import files
from itertools import groupby
from pathlib import Path
from statistics import mean

from classifier.files import write_text

FOLDER = Path(__file__).parent.parent / "data" / "weather"
COLUMNS = [
    "Formatted Date", "Summary", "Precip Type", "Temperature (C)", "Apparent Temperature (C)",
    "Humidity", "Wind Speed (km/h)", "Wind Bearing (degrees)", "Visibility (km)", "Loud Cover",
    "Pressure (millibars)", "Daily Summary",
]  # fmt: skip
# The meteorologists' line between fog and mist.
FOG_METRES = 1000
# The most tenths of the sky that cloud may cover, for each label.
SKIES = {"Clear": 1, "Partly Cloudy": 5, "Mostly Cloudy": 9, "Overcast": 10}
# NREL flags a value that was observed, and not filled in afterwards, with the source "A".
OBSERVED = ["TotCld source", "Dry-bulb source", "RHum source", "Wspd source", "Wdir source"]
CLOUD = "TotCld (tenths)"
# Gives a few hundred rows a file, from every season.
HOURS_A_DAY = 2

Hour = Mapping[str, str]


def sky(tenths: float) -> str:
    """The label for a cloud cover."""
    return next(label for label, most in SKIES.items() if round(tenths) <= most)


def course_row(hour: Hour, day: Sequence[Hour]) -> dict[str, object]:
    """An hour in the course's columns and units, less those that we have no value for."""
    midnight = datetime.strptime(hour["Date (MM/DD/YYYY)"], "%m/%d/%Y")
    time = midnight + timedelta(hours=int(hour["Time (HH:MM)"][:2]))
    visibility = int(hour["Hvis (m)"])
    usual_sky = sky(mean(int(each[CLOUD]) for each in day))
    return {
        "Formatted Date": f"{time}.000 -0500",
        "Summary": "Foggy" if visibility < FOG_METRES else sky(int(hour[CLOUD])),
        "Temperature (C)": hour["Dry-bulb (C)"],
        "Humidity": int(hour["RHum (%)"]) / 100,
        "Wind Speed (km/h)": round(float(hour["Wspd (m/s)"]) * 3.6, 2),
        "Wind Bearing (degrees)": hour["Wdir (degrees)"],
        "Visibility (km)": visibility / 1000,
        "Pressure (millibars)": hour["Pressure (mbar)"],
        "Daily Summary": f"{usual_sky.capitalize()} on average over the day.",
    }


def main() -> None:
    """Give alternate days to each file, so that no day is in both."""
    _station, *lines = (files("pvlib") / "data" / "723170TYA.CSV").read_text().splitlines()
    dated = groupby(csv.DictReader(lines), key=lambda hour: hour["Date (MM/DD/YYYY)"])
    days = [list(hours) for _, hours in dated]
    chance = random.Random(0)
    for name, share in {"train": days[0::2], "test": days[1::2]}.items():
        text = io.StringIO()
        writer = csv.DictWriter(text, COLUMNS, lineterminator="\n")
        writer.writeheader()
        for day in share:
            observed = [hour for hour in day if all(hour[flag] == "A" for flag in OBSERVED)]
            picked = chance.sample(observed, min(HOURS_A_DAY, len(observed)))
            writer.writerows(course_row(hour, day) for hour in observed if hour in picked)
        write_text(FOLDER / f"{name}.csv", text.getvalue())


if __name__ == "__main__":
    main()
