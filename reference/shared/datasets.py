"""Published examples and one real data set.

penguins.csv is every third complete row of the Palmer penguins data (Horst, Hill and Gorman, 2020;
collected by Kristen Gorman and the Palmer Station Long Term Ecological Research programme), under CC0 1.0.
"""

import csv
from pathlib import Path

import numpy as np

from grader.authoring.strategies import Array


def penguins(*features: str) -> tuple[Array, Array]:
    """111 penguins: the chosen measurements, and the species."""
    with Path(__file__).with_name("penguins.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    X = np.array([[float(row[feature]) for feature in features] for row in rows])
    return X, np.array([row["species"] for row in rows])


def play_tennis() -> tuple[Array, Array]:
    """Mitchell's PlayTennis (Machine Learning, 1997), as integer codes.

    The columns are outlook (sunny, overcast, rain), temperature (hot, mild, cool),
    humidity (high, normal) and wind (weak, strong).
    """
    days = "0000 0001 1000 2100 2210 2211 1211 0100 0210 2110 0111 1101 1010 2101"
    played = "No No Yes Yes Yes No Yes No Yes Yes Yes Yes Yes No"
    return np.array([[int(code) for code in day] for day in days.split()]), np.array(played.split())
