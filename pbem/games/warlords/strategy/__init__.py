"""How the bot thinks. Unlike the rules, it knows cards by name, and it deals in estimates."""
