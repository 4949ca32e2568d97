"""The decision tree assignment."""
