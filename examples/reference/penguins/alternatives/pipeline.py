import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

penguins = pd.read_csv("penguins.csv")
mean_mass = penguins.pivot_table("body_mass_g", "species")["body_mass_g"].sort_values(ascending=False)
long_billed = len(penguins.query("sex == 'female' and bill_length_mm > 45")) / sum(penguins.sex == "female")


def standardise(table, train):
    return StandardScaler().set_output(transform="pandas").fit(train).transform(table)


def predict_species(train, unknown):
    model = make_pipeline(StandardScaler(), LogisticRegression())
    return pd.Series(model.fit(train[unknown.columns], train.species).predict(unknown), unknown.index)
