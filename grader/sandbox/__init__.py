"""Confined processes: starting them, talking to them within limits, and ending them."""
