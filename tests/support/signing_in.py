"""A player's API token, without its letter."""

from pbem.service.people.tokens import player_token
from pbem.service.transactions.unit_of_work import enrolled


def token_of(system, email):
    return player_token(enrolled(system.service, email), system.time)
