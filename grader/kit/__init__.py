"""What students get: how it is written (`release`), and how it runs (`check`)."""
