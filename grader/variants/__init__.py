"""Running changed versions of the solution. `child` is the side that runs in the solution's process."""
