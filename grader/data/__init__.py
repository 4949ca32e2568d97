"""The data that every stage shares: plain answers, acceptable answers, and how both are shown."""
