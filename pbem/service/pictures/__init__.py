"""Turning a picture into a PNG, for letters and for the API."""
