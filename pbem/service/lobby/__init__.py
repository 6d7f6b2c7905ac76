"""Creating a game, and its invitations."""
