"""What people do with a game: create it, send orders, miss deadlines. Every door calls this."""
