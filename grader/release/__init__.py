"""What leaves the instructor's course: the student kit, the Gradescope autograder, and new courses."""
