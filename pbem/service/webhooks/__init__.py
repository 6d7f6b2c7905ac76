"""Webhooks: telling a person's program, or their chat, when a game needs them."""
