"""A small network, built from tensor operations."""
