from statistics import fmean, pstdev

import pandas as pd

penguins = pd.read_csv("penguins.csv")
birds = list(penguins.itertuples())
species = ["Gentoo", "Adelie", "Chinstrap"]
mean_mass = pd.Series({name: fmean(b.body_mass_g for b in birds if b.species == name) for name in species})
long_billed = fmean(b.bill_length_mm > 45 for b in birds if b.sex == "female")


def standardise(table, train):
    result = table.copy()
    for name in table:
        result[name] = (table[name] - fmean(train[name])) / pstdev(train[name].tolist())
    return result


def predict_species(train, unknown):
    known = train[unknown.columns]
    centres = standardise(known, known).groupby(train["species"]).mean()
    return [((centres - row) ** 2).sum(axis=1).idxmin() for _, row in standardise(unknown, known).iterrows()]
