"""Reading and editing Python and notebooks."""
