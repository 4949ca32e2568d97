"""Finding the faulty line by mending it. `child` is the side that runs beside the student's code."""
