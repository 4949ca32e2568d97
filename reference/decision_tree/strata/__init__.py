"""The checks of each task: fixed cases, then one drawn stratum for each difficulty."""
