"""The mail door: reading replies, writing letters, and delivery."""
