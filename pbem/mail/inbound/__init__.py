"""Receive mail, find out whose it is, and hand it to the service."""
