"""Learning platforms: each one's download and upload (`platforms`), rosters, and CSV files."""
