"""Fetching work from a Canvas site, and returning grades and reports to it, through its REST API."""
