"""What runs beside the student's code. It holds no secret and judges nothing."""
