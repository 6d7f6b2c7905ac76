"""After a restore, players know what the dice and the cards did next. So every running game gets new ones."""

import secrets
from dataclasses import replace
from functools import partial

from pbem.campaign.campaign import Campaign
from pbem.campaign.tokens import new_era
from pbem.campaign.visit import SERVICE, Visit, carry_out
from pbem.engine.dice import commitment
from pbem.history import interventions, referee
from pbem.storage import StorageError
from pbem.storage.rows import Commit


def reseed_all(campaign: Campaign) -> tuple[int, list[str]]:
    """Returns how many games were running, and what kept any from being reseeded. Those are marked as stuck."""
    running, failures = [row.id for row in campaign.store.games() if row.status in ("playing", "paused")], []
    for id in running:
        try:
            carry_out(campaign, SERVICE, partial(_reseed, id), id)
        except StorageError:
            raise
        except Exception as error:
            campaign.store.commit(Commit(stuck=id))
            failures.append(f"Game {id} keeps its old seed, since it failed with {type(error).__name__}.")
    return len(running), failures


def _reseed(id: str, visit: Visit) -> None:
    sitting = visit.at(id)
    retired, seed = sitting.row.seed, secrets.token_bytes(32)
    sitting.row = replace(sitting.row, seed=seed)
    visit.commit.era = id, new_era(sitting.seats[0].era)
    dice = referee.dice_for(sitting.game, seed, new_seed=True)
    sitting.record(interventions.reseeded(sitting.game, dice, "restore", retired.hex(), commitment(seed), visit.now))
