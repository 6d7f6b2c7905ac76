"""The general parts from which every unit, special, level-up ability and item is made.

The rules ask only about these. Each description is also how a player reads
the part, with its value in place of N, so the reference cannot drift from the data.
"""

from collections.abc import Iterable
from typing import Annotated, Any, Literal, TypeAlias

from msgspec import Meta
from msgspec.structs import fields

from pbem.games.lshtg.model.board import SparseShape

UnitClass: TypeAlias = Literal["LI", "HI", "LC", "HC", "S"]
School: TypeAlias = Literal["Blaster", "Looker", "Deather", "Healer", "Crafter"]
Ailment: TypeAlias = Literal[
    "stunned", "frozen", "poisoned", "exposed", "scorched", "inaccurate", "weak", "defenseless", "leeched"
]
Dice: TypeAlias = Annotated[str, Meta(pattern="^([1-9][0-9]?d[1-9][0-9]?)?$")]


def _is(words: str) -> Meta:
    return Meta(description=words)


class Powers(SparseShape, frozen=True):
    """Of several together, numbers add, lists join, and a later text replaces an earlier one."""

    hp: Annotated[int, _is("+N HP")] = 0
    move: Annotated[int, _is("+N Move")] = 0
    attack: Annotated[int, _is("+N Attack")] = 0
    defense: Annotated[int, _is("+N Defense")] = 0
    damage: Annotated[int, _is("+N damage")] = 0
    block: Annotated[int, _is("+N Block")] = 0
    range: Annotated[int, _is("+N Range")] = 0
    spot: Annotated[int, _is("+N Spot")] = 0
    hide: Annotated[int, _is("+N Hide")] = 0
    mana: Annotated[int, _is("+N mana")] = 0
    dice: Annotated[Dice, _is("its damage dice are N")] = ""
    becomes: Annotated[UnitClass | None, _is("its class is N")] = None

    leads: Annotated[bool, _is("it is a leader")] = False
    leadership: Annotated[int, _is("+N Leadership")] = 0
    self_led: Annotated[bool, _is("it always counts as led")] = False
    radio: Annotated[int, _is("it leads from N squares further, and all it leads get its full bonus")] = 0
    ward_race: Annotated[str, _is("it wards every N that it can lead")] = ""
    ward_defense: Annotated[int, _is("the ward is +N Defense")] = 0
    ward_block: Annotated[int, _is("the ward is +N Block")] = 0

    flies: Annotated[bool, _is("it can enter airspace")] = False
    swims: Annotated[bool, _is("water does not slow it")] = False
    sure_footed: Annotated[bool, _is("no terrain slows it")] = False
    goes_anywhere: Annotated[bool, _is("mountains and lava neither bar nor harm it")] = False
    long_legs: Annotated[bool, _is("it fights from airspace, though it walks")] = False
    slow: Annotated[bool, _is("in one turn it moves or attacks, never both")] = False
    sinks_at: Annotated[int, _is("it cannot fly at N HP or less")] = 0
    tatters: Annotated[int, _is("each full 100 HP missing costs it N Move")] = 0
    fills_sky: Annotated[bool, _is("only its passengers share its airspace")] = False
    never_hides: Annotated[bool, _is("neither it nor its stack can hide")] = False

    capacity: Annotated[int, _is("it carries N units")] = 0
    no_riders: Annotated[bool, _is("it carries nobody")] = False
    weight: Annotated[int, _is("carried, it counts as N units")] = 0
    flocks: Annotated[int, _is("N of them are one unit in a stack, on a carrier and for exp")] = 0
    unstackable: Annotated[bool, _is("it is a stack by itself")] = False
    rider_attack: Annotated[int, _is("passengers get +N Attack")] = 0
    rider_damage: Annotated[int, _is("passengers get +N damage")] = 0
    rider_race: Annotated[str, _is("that is only for a N")] = ""
    rider_mana: Annotated[int, _is("a carried caster starts each turn with +N mana")] = 0
    magecraft: Annotated[
        bool,
        _is(
            "a carried caster blasts with twice the dice, scries for 1 mana, unkills at full strength for 5 rounds "
            "a mana, heals or mends its whole square at once, and crafts for half the mana"
        ),
    ] = False

    unarmed: Annotated[bool, _is("it cannot attack")] = False
    fragile: Annotated[bool, _is("any attack on it destroys it")] = False
    sheltered: Annotated[bool, _is("it cannot be attacked while an ally without this shares its square")] = False
    pierces: Annotated[bool, _is("its attacks ignore Block")] = False
    siege: Annotated[bool, _is("it does fourfold damage to buildings")] = False
    anti_air: Annotated[bool, _is("it attacks airspace as if it were up there")] = False
    arcs: Annotated[bool, _is("it cannot attack units in its own square")] = False
    bombards: Annotated[int, _is("it can bombard a square, for N% of its damage to all there")] = 0
    rockets: Annotated[int, _is("in a turn without moving it can bombard two squares, for N damage to all there")] = 0
    lunges: Annotated[int, _is("it makes N attacks at a neighbouring square")] = 0
    extra_attacks: Annotated[int, _is("+N attack in each volley")] = 0
    extra_dice: Annotated[Dice, _is("+N damage")] = ""
    close_dice: Annotated[Dice, _is("in its own square its damage dice are N")] = ""
    close_attack: Annotated[int, _is("+N Attack in its own square")] = 0
    close_damage: Annotated[int, _is("+N damage in its own square")] = 0
    ground_dice: Annotated[Dice, _is("against the ground its damage is N")] = ""
    phalanx: Annotated[int, _is("+N Attack and +1 damage for each other ally with this in its square")] = 0
    flock_damage: Annotated[int, _is("+N damage for each other of them in its stack")] = 0
    guards: Annotated[int, _is("+N Block for each other ally in its square, and for each of them")] = 0
    coordinates: Annotated[int, _is("+N Attack and damage for each other ally in its square, and for each of them")] = 0
    intimidates: Annotated[int, _is("+N damage for each time it has hit that enemy")] = 0
    bashes: Annotated[bool, _is("a hit earns one more attack, which stuns if it lands")] = False
    freezes: Annotated[int, _is("what it hits cannot move for N turns")] = 0
    curses: Annotated[tuple[Ailment, ...], _is("what it damages is N until that unit's next turn ends")] = ()
    venom: Annotated[int, _is("if allowed, it dies after a hit to stop that enemy healing for N turns")] = 0
    blood_poison: Annotated[
        int, _is("if allowed, it sacrifices an ally after a hit to deal N more damage and take away all Block")
    ] = 0
    backstabs: Annotated[bool, _is("if allowed, it sacrifices an ally for an attack that deals the ally's HP")] = False
    scavenges: Annotated[bool, _is("it attacks at once any enemy that takes damage in its square")] = False
    reflects: Annotated[int, _is("N% of attacks on it hit the attacker instead")] = 0
    self_repair: Annotated[int, _is("it regains N HP each exchange")] = 0

    schools: Annotated[tuple[School, ...], _is("it casts as a N")] = ()
    spells: Annotated[tuple[str, ...], _is("it can cast N")] = ()
    blast_damage: Annotated[int, _is("+N damage with blasts")] = 0
    healing: Annotated[int, _is("each mana heals N more HP")] = 0
    fizzles: Annotated[int, _is("N% of its spells fizzle")] = 0
    cuts_spells: Annotated[int, _is("for N mana it stops an enemy's spell cast within its Range")] = 0
    scry_shot: Annotated[bool, _is("it can attack the square it scries, as if from next door")] = False
    stores: Annotated[int, _is("it keeps up to N mana for the casters in its square")] = 0
    unkilled_leadership: Annotated[int, _is("to the unkilled its Leadership is N a level")] = 0
    unkilled_damage: Annotated[int, _is("its unkilled get +N damage")] = 0
    unkilled_hp: Annotated[int, _is("its unkilled get +N HP")] = 0
    unkilled_skill: Annotated[int, _is("its unkilled get +N Attack and Defense")] = 0
    deflects: Annotated[bool, _is("if allowed, its damage goes to one of its unkilled within Range")] = False
    harvests: Annotated[int, _is("each death within its Range lends it N mana")] = 0

    works: Annotated[bool, _is("it can farm, mine and dig")] = False
    builder: Annotated[int, _is("building and repairs in its square cost N% less")] = 0
    prosperity: Annotated[int, _is("all its side's cities, farms and mines pay N% more")] = 0
    town_income: Annotated[int, _is("its own city pays N% more while it is there, up to 100% for all of them")] = 0
    steals: Annotated[int, _is("an enemy city pays and builds N% less while any are there")] = 0
    fertilises: Annotated[int, _is("sacrificed on a farm, it adds N% to the next harvest")] = 0
    town: Annotated[int, _is("it produces as a city with no enhancements does, and pays N coin a turn")] = 0
    factory: Annotated[tuple[str, ...], _is("it produces N, which starts on board")] = ()
    factory_made: Annotated[bool, _is("no city can produce it")] = False


# Of these, the largest counts.
_LARGEST = ("capacity", "weight")
_FIELDS = fields(Powers)
_PHRASES: dict[str, str] = {name: hint.__metadata__[-1].description for name, hint in Powers.__annotations__.items()}


def given(powers: Powers) -> dict[str, Any]:
    return {field.name: value for field in _FIELDS if (value := getattr(powers, field.name))}


def summed(parts: Iterable[Powers]) -> dict[str, Any]:
    total: dict[str, Any] = {}
    for powers in parts:
        for name, value in given(powers).items():
            if name not in total or isinstance(value, str | bool):
                total[name] = value
            else:
                total[name] = max(total[name], value) if name in _LARGEST else total[name] + value
    return total


def phrases(powers: Powers) -> list[str]:
    def filled(phrase: str, value: Any) -> str:
        words = " and a ".join(value) if isinstance(value, tuple) else str(value)
        return phrase.replace("N", words).replace("+-", "-")

    return [filled(_PHRASES[name], value) for name, value in given(powers).items()]
