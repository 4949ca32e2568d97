"""Every right answer to each task, and the working behind it."""
