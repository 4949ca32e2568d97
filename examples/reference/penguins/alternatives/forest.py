import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier

penguins = pd.read_csv("penguins.csv")
mean_mass = penguins.groupby("species").body_mass_g.sum() / penguins.species.value_counts()
long_billed = pd.crosstab(penguins.sex, penguins.bill_length_mm > 45, normalize="index").loc["female", True]


def standardise(table, train):
    return table.apply(lambda column: (column - np.mean(train[column.name])) / np.std(train[column.name]))


def predict_species(train, unknown):
    model = RandomForestClassifier(30, n_jobs=-1).fit(train[list(unknown)], train["species"])
    return model.predict(unknown).tolist()
