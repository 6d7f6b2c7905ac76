"""Creatures with only figures and keywords: name, rarity, cost, life, strength, speed."""

from pbem.games.warlords.model.figures import (
    COORDINATION,
    COUNTER_ATTACK,
    MISSILE_ATTACK,
    PROTECTION_FROM_BATTLE,
    PROTECTION_FROM_MAGIC,
    SHADOW_WALKING,
)
from pbem.games.warlords.rules.definitions import creature

_SPECTRAL = COORDINATION, COUNTER_ATTACK, MISSILE_ATTACK, SHADOW_WALKING

creature("Air Elemental", "rare", 15, 10, 5, 15)
creature("The Ancient", "rare", 15, 10, 10, 10, COUNTER_ATTACK)
creature(
    "Ankh Spectre of De'Prix",
    "rare",
    25,
    14,
    8,
    8,
    PROTECTION_FROM_MAGIC,
    *_SPECTRAL,
    aliases=("Ankh Spectre", "Ankh Specter"),
)
creature("Archer", "common", 3, 4, "1d4", 5, MISSILE_ATTACK)
creature("Behemoth", "rare", 20, 18, 10, 10)
creature("Beholder", "rare", 5, 15, 5, 1, MISSILE_ATTACK)
creature("Blob", "common", 2, "1d6", "1d6", "1d6")
creature("Celestial Guard", "rare", 12, 10, "1d8", "1d8", SHADOW_WALKING, COORDINATION, COUNTER_ATTACK)
creature("Claw", "uncommon", 4, 10, 3, 8, SHADOW_WALKING)
creature(
    "Cross Spectre of De'Prix",
    "rare",
    25,
    14,
    8,
    8,
    PROTECTION_FROM_BATTLE,
    *_SPECTRAL,
    aliases=("Cross Spectre", "Cross Specter"),
)
creature("Destiny Knight", "uncommon", 6, "1d10", "1d10", "1d10", COUNTER_ATTACK)
creature("Dream Knight", "rare", 15, 10, 10, 10, SHADOW_WALKING)
creature("Earth Elemental", "rare", 15, 15, 10, 5)
creature("Fire Elemental", "rare", 15, 5, 15, 10)
creature("Fire Lizard", "common", 10, "4d4", "2d4", "3d6", MISSILE_ATTACK)
creature("Flesh Golem", "uncommon", 8, 15, 5, 6)
creature("Guardsman", "common", 2, "1d4", "1d6", "1d6")
creature("Ice Beast", "uncommon", 3, 1, "1d6", "1d6", PROTECTION_FROM_BATTLE)
creature("The Maestro", "rare", 12, 4, 10, "1d8", MISSILE_ATTACK, COORDINATION)
creature("Mummy", "common", 4, "1d10", "1d10", "1d4")
creature("Nobleman", "uncommon", 5, 8, 5, 5, COUNTER_ATTACK)
creature("Peasant", "common", 0, 1, 2, 2)
creature("Phantom", "common", 3, 4, 4, 5, SHADOW_WALKING)
creature("Pirate", "common", 5, 5, 4, 5, COUNTER_ATTACK)
creature("Poltergeist", "uncommon", 5, "1d6", "1d8", 6, MISSILE_ATTACK)
creature("Scout", "common", 1, 2, 2, 15)
creature("Soldier", "common", 1, 4, "1d4", "1d4")
creature("Stone Golem", "uncommon", 8, 15, 6, 5)
creature("Time Traveler", "rare", 10, 10, "1d12", "1d6", MISSILE_ATTACK, aliases=("Time Traveller",))
creature("Walking Dead", "common", 3, 10, 5, "1d4")
creature("Warrior", "common", 3, 5, 3, "1d6", COUNTER_ATTACK)
creature("Water Elemental", "rare", 15, "1d20", "1d20", "1d20")
creature("Wolves", "common", 3, 2, 4, "1d8", COORDINATION, aliases=("Wolf",))
creature("Zombie Knight", "uncommon", 3, 13, 6, 2)
