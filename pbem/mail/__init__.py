"""Mail: reading replies, writing letters, and delivery."""
