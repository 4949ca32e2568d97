"""What runs in a student's process: it loads the submission and answers cases."""
