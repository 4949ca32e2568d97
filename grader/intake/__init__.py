"""From one student's files, zips and notebooks, as they came, to a tidy submission."""
