"""Speed, as ratios within one run. docs/measurements.md has the method."""
