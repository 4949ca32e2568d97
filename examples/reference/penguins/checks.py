from pathlib import Path

import pandas as pd
from hypothesis import strategies as st

from grader.authoring import Task, Tolerance

TRAIN = pd.read_csv(Path(__file__).with_name("penguins.csv"))
HELD_OUT = pd.read_csv(Path(__file__).with_name("held_out.csv")).sample(frac=1, random_state=0)
MEASUREMENTS = ["bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g"]


@st.composite
def tables(draw):
    columns = draw(st.lists(st.sampled_from(MEASUREMENTS), min_size=1, unique=True))
    rows = TRAIN[columns].sample(draw(st.integers(5, 8)), random_state=draw(st.integers(0, 2**31)))
    return {"table": rows.iloc[:3], "train": rows.iloc[3:]}


mean_mass = Task("mean_mass", tolerance=Tolerance(any_row_order=True))
mean_mass.check("value", "It is the mean mass of each species.")

long_billed = Task("long_billed")
long_billed.check("value", "It is the share of females whose bill is longer than 45 mm.")

standardise = Task("standardise", legal=lambda case: case.train.nunique().min() > 1)
standardise.check("values", "It scales by the mean and standard deviation of `train`.", tables())

predict_species = Task("predict_species")
UNSEEN = {"train": TRAIN, "unknown": HELD_OUT[MEASUREMENTS], "species": list(HELD_OUT["species"])}
predict_species.threshold("unseen", "It gets 85% of others right.", [UNSEEN], truth="species", at_least=0.85)

# A threshold is hidden. This one is public, so that students hear something before they hand in.
SEEN = {"train": TRAIN, "unknown": TRAIN[MEASUREMENTS], "species": list(TRAIN["species"])}
FITS = "{'reaches_85_percent': np.mean(np.asarray(predict_species(train, unknown)) == species) >= 0.85}"
predict_species.check("seen", "It gets 85% of yours right.", [SEEN], probe=FITS, weight=0.25, weak=True)
