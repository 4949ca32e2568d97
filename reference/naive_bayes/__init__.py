"""The naive Bayes assignment."""
