"""How the classifier is made, fitted and asked."""

from grader.authoring import Model

MODEL = Model(
    "NaiveBayes(n_values, m=m)",
    attributes=["classes_", "priors_", "likelihoods_"],
    methods=["predict_proba(queries, use_prior=use_prior)", "predict(queries, use_prior=use_prior)"],
    other_fit="fit(X[1:], y[:-1])",  # with other priors too
)
