"""The AdaBoost assignment."""
