"""The game's terms, each in a few lines, for a player who has no rulebook at hand."""

# What a letter explains for as long as some unit is in that state.
STATES = {
    "Shaken": "-3 AF and -1 to shots, and it cannot charge, build or advance. Out of contact it tries to rally.",
    "Broken": "DF 0, takes no orders, and falls back in every Retreat Phase. Out of contact it tries to rally.",
    "Fleeing": "It runs for its own edge and never rallies. It counts toward its army's collapse.",
    "Pinned": "It cannot move or build, and attacks at +10, until the next Advance Phase.",
    "Spent": "It cannot shoot until its next Order Phase.",
    "Fading": "This being vanishes when the next Retreat Phase ends.",
}
TERMS = {
    **STATES,
    "Fit": "At full strength. Each Casualty is a step down: Shaken, Broken, Fleeing, and then eliminated.",
    "Casualty": "One step down: from Fit to Shaken, Broken, Fleeing, and then eliminated.",
    "Engaged": "Next to an enemy. It strikes in every Battle Phase with no order, does not rally, and neither shoots "
    "nor is shot at, except that a Defender may shoot at an adjacent enemy.",
    "AF": "Attack Factor, the first figure of 7-3-4: a unit's strength in melee.",
    "DF": "Defense Factor, the second figure of 7-3-4. It is taken off the strength of a blow or shot.",
    "MF": "Movement Factor, the third figure of 7-3-4: movement points for a turn.",
    "GC": "Group Counter: a body of troops. A hex holds one, and only GCs take objectives.",
    "IC": "Individual Counter: a Leader, Hero or Magic-User. A hex holds two, beside one GC.",
    "Edge": "An attack's strength less the target's DF. Each point takes 5 off the roll, and low rolls do the harm.",
    "Dice": "Blood is the tens and Bone the units, and low is good. Under 0 is a Casualty, up to 54 a Morale Check, "
    "up to 69 a PR Check, and 70 or more a miss.",
    "Morale": "A Morale Check that rolls above it is a Casualty. A Leader within two hexes takes 5 a rating point off.",
    "PR Check": "Pin/Retreat Check. A roll above Morale forces a retreat in melee, and otherwise Pins.",
    "Rally": "It needs no order. In its Order Phase a Shaken or Broken unit that is not engaged climbs a step on a "
    "roll at or under its Leadership, or its Morale if a Leader is within two hexes.",
    "Front": "The three hexsides that a unit faces. Entering an enemy GC's Front ends a move. A blow through a Flank "
    "is at -4 DF, and through the Rear at -6.",
    "Objective": "Worth 3 points at the end, to the side that last had a Fit or Shaken GC on it.",
    "Collapse": "An army loses if half its GCs are gone or Fleeing when a Game Turn ends.",
    "Turn": "Order Phase: rallies and prayers. Skirmish: spells, shots, charges declared. Movement: charges, moves, "
    "building. Defense: the enemy shoots and casts. Battle: melee, with both sides striking at once, then spells, then "
    "shots by those that moved. Retreat. Advance: one more hex, and a turn of one hexside.",
    "Standing": "Secret orders for the enemy's turn, which last until replaced. The forms are \"standing UNIT fire "
    'any|chargers|never|CLASS|ENEMY [within N] [in movement|defense]", "standing UNIT cast SPELL on nearest|weakest '
    'engaged|TARGET [in defense|battle] [keep N]" and "standing UNIT strike CLASS|ENEMY". For your own '
    'turns, add "every turn" to a move, an attack, a shot, building, a spell or a prayer.',
}
ALIASES = {
    "Dice": ("Blood", "Bone", "CAS", "Shock"),
    "Morale": ("Morale Check", "MC", "1MC", "2MC"),
    "PR Check": ("PR", "setback"),
    "Rally": ("Leadership", "Leader"),
    "Front": ("Flank", "Rear", "facing"),
    "Turn": ("phase", "sequence"),
    "Standing": ("standing order",),
}
