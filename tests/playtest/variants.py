"""The released Treasure with a few lines changed: leaks for the suite to catch, and sound rules for it to pass."""

import sys
from types import ModuleType

from pbem.history.formats import Format, installed
from tests.support.paths import FIXTURES

BURIED = "secret(ChestBuried(square))"
DUG = "secret(Dug(hole), hole.seat)"
NEXT = "return [*told, RoundBegan(state.round + 1), Round()]"
REDRAWN = "ChestBuried(squares[context.roll(len(squares))[0] - 1])"
BEGAN = "class RoundBegan(Fact, frozen=True):\n    round: Count"
SHARED = "Treasure.chest"
REMEMBER = {"state.chest = fact.square": f"state.chest = {SHARED} = fact.square"}
NOTED = {
    "class SailedAway(": "class Noted(Fact, frozen=True):\n    words: str\n\n\nclass SailedAway(",
    "facts=[": "facts=[Noted, ",
}
NARRATED = NOTED | {
    "case Dug(hole):": "case Noted(words):\n                    lines.append(words)\n                case Dug(hole):"
}
HALF = "'north' if state.chest[1] > '3' else 'south'"


def each_round(consequences):
    return {NEXT: f"return [*told, {consequences}, RoundBegan(state.round + 1), Round()]"}


def after_consulting(line):
    return {"assert state.chest\n": f"assert state.chest\n        {line}\n"}


def install(monkeypatch, changes):
    source = (FIXTURES / "1/pbem_treasure.py").read_text()
    for old, new in changes.items():
        assert source.count(old) == 1, old
        source = source.replace(old, new)
    module = ModuleType("variant")
    monkeypatch.setitem(sys.modules, "variant", module)
    exec(source, vars(module))
    monkeypatch.setitem(installed(), "treasure", Format(module.Treasure()))


ANYONE = r"(seat \d|the public)"
# Each has its changes, and what the failure must say.
LEAKS = {
    "chest told to all": ({BURIED: "ChestBuried(square)"}, rf"a fact tells {ANYONE} .*ChestBuried.*state\.chest"),
    "chest told to one seat": ({BURIED: "secret(ChestBuried(square), 1)"}, "a fact tells seat 1 .*ChestBuried"),
    "chest told after a rewind": ({f"secret({REDRAWN})": REDRAWN}, f"a fact tells {ANYONE} .*ChestBuried"),
    "dig told to all": ({DUG: "Dug(hole)"}, f"a fact tells {ANYONE} .*Dug.*You dug at"),
    "dig told to the next seat": (
        {DUG: "secret(Dug(hole), hole.seat, (hole.seat + 1) % len(state.setup.names))"},
        f"a fact tells {ANYONE} .*Dug",
    ),
    "dig told to seat 0": ({DUG: "secret(Dug(hole), *{hole.seat, 0})"}, "a fact tells seat 0 .*Dug"),
    "dig told to all in round 2": ({DUG: f"Dug(hole) if state.round == 2 else {DUG}"}, f"a fact tells {ANYONE} .*Dug"),
    "near miss told to all": ({DUG: f"Dug(hole) if hole.distance == 1 else {DUG}"}, f"a fact tells {ANYONE} .*Dug"),
    "the roll that buries it": (
        NOTED | {BURIED: f"{BURIED}, Noted(str(squares.index(square) + 1))"},
        rf"a fact tells {ANYONE} .*Noted.*state\.chest",
    ),
    "chest in the story's words": (
        NARRATED | each_round("Noted(f'Gulls circle over {state.chest}.')"),
        f"a fact tells {ANYONE} .*Gulls circle",
    ),
    "chest whispered to one seat": (
        NARRATED | each_round("secret(Noted(f'It is at {state.chest}.'), 1)"),
        "a fact tells seat 1 .*It is at",
    ),
    "others' squares in the story's words": (
        NARRATED | each_round("*(Noted(f'Sand flies at {hole.square}.') for hole in holes)"),
        f"a fact tells {ANYONE} .*Sand flies",
    ),
    "chest in a spare field of a dig": (
        {"    hole: Hole\n": "    hole: Hole\n    chest: str\n", DUG: "secret(Dug(hole, state.chest), hole.seat)"},
        f"a fact tells {ANYONE} .*Dug.*chest=",
    ),
    "half the secret in a spare field": (
        {
            BEGAN: f"{BEGAN}\n    half: str = ''",
            NEXT: f"return [*told, RoundBegan(state.round + 1, {HALF}), Round()]",
        },
        f"a fact tells {ANYONE} .*RoundBegan.*half=",
    ),
    "chest in the question": (
        {"where do you dig?": "where do you dig? Not {state.chest}!"},
        f"a question tells {ANYONE} .*Not",
    ),
    "half the secret in the question": (
        {'f"Round {state.round}: where do you dig?"': f"'Dig? ' + ({HALF} if state.chest else '')"},
        f"a question tells {ANYONE} .*(north|south)",
    ),
    "chest in a skipped order's note": (
        after_consulting("for seat in state.digging: context.drop(seat, 'dig', f'No time to reach {state.chest}.')")
        | {"while isinstance(order := context.take": "if isinstance(order := context.take"},
        "a refusal tells seat .*No time to reach",
    ),
    "chest in a late refusal": (
        after_consulting(
            "if context.taken and state.round == 2: raise IllegalOrder('dig.rock', f'Rock. Try {state.chest}.')"
        ),
        "a refusal tells seat .*Rock",
    ),
    "chest in a pending step": (
        {
            "class Round(Step, frozen=True):": "class Round(Step, frozen=True):\n    chest: str = ''\n",
            "RoundBegan(1), Round()": "RoundBegan(1), Round(square)",
        },
        rf"a pending step tells {ANYONE} .*Round\(chest=",
    ),
    "all holes in every view": (
        {
            "in state.holes if hole.seat == seat))": "in state.holes))",
            "desk.view.holes)\n        return [Dig": "[])\n        return [Dig",
        },
        "the view of seat . .*holes",
    ),
    "all holes in the public view": (
        {"in state.holes if hole.seat == seat))": "in state.holes if seat in (None, hole.seat)))"},
        "the view of the public .*holes",
    ),
    "remembered chest in the story": (
        REMEMBER | {'from there.")': f'from there, at {{{SHARED}}}.")'},
        "the story of seat .*from there, at",
    ),
    "remembered chest in the public's story": (
        REMEMBER | {"lines = []": f"lines = [{SHARED}] if seat is None else []"},
        "the story of the public",
    ),
    "remembered chest in the report": (
        REMEMBER | {'Section("The island"': f'Section("The island of " + {SHARED}'},
        f"the report of {ANYONE} .*(?i:island of)",
    ),
    "remembered chest in the picture": (
        REMEMBER
        | {
            "    def bot(": f"""    def picture(self, desk, facts):
        from pbem.engine import Picture
        return Picture('<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1 1"/>', "X marks " + {SHARED})

    def bot("""
        },
        f"the picture of {ANYONE} .*X marks",
    ),
    "remembered chest in the hint": (
        REMEMBER | {"Dig(possible[(desk.seat or 0) * 5 % len(possible)])": f"Dig({SHARED})"},
        "the hint of seat",
    ),
    "hint that leans to the chest": (
        REMEMBER | {"possible[(desk.seat or 0) * 5 % len(possible)]": f"possible[0 if {SHARED}[1] < '4' else -1]"},
        "the hint of seat",
    ),
    "remembered chest in a refusal": (
        REMEMBER | {"is in the sea.": f"is in the sea. Try {{{SHARED}}}."},
        "the refusal or dry run of seat .*Try",
    ),
    "dry run on the real chest": (
        REMEMBER
        | {
            "list(view.holes), view.round)": f"list(view.holes), view.round, {SHARED})",
            "        context.consult_hidden()\n": "",
        },
        "the refusal or dry run of seat",
    ),
}

SOUND = {
    "digs are told, and no view keeps them": {"tuple(hole for hole in state.holes if hole.seat == seat)": "()"},
    "digs are told, and not even the state keeps them": {"state.holes.append(fact.hole)": "pass"},
    "a private clue": NARRATED | each_round(f"secret(Noted({HALF}), 0)"),
    "a private clue that is not narrated": NOTED | each_round(f"secret(Noted({HALF}), 0)"),
    "a public clue": NARRATED | each_round(f"Noted({HALF})"),
    "a cry when someone is close": NARRATED | each_round("*(Noted('Close!') for hole in holes if hole.distance < 3)"),
    "a look at the chest for whoever digs in row 1": NARRATED
    | each_round("*(secret(Noted(state.chest), hole.seat) for hole in holes if hole.square[1] == '1')"),
    "a dig in row 1 shows everyone the digger's first hole": NARRATED
    | each_round(
        "*(Noted(old.square) for hole in holes if hole.square[1] == '1' "
        "for old in [h for h in state.holes if h.seat == hole.seat][:1])"
    ),
    "a public die": NARRATED | each_round("Noted(f'The wind is force {context.roll(6)[0]}.')"),
    "a private die": NARRATED | each_round("secret(Noted(str(context.roll(6)[0])), 1)"),
    "a public die beside a secret one": NARRATED
    | {BURIED: f"{BURIED}, Noted(squares[context.roll(len(squares))[0] - 1])"},
    "everyone sees who dug": NARRATED | each_round("*(Noted(f'Seat {hole.seat} dug.') for hole in holes)"),
    "everyone sees where, but not how close": NARRATED
    | each_round("*(Noted(f'Sand flies at {hole.square}.') for hole in holes)")
    | {"Hole(hole.seat, random.choice(squares),": "Hole(hole.seat, hole.square,"},
    "seat 0 buried it": {
        BURIED: "secret(ChestBuried(square), 0)",
        "state.chest = random.choice(squares)": "state.chest = random.choice(squares) if seat else state.chest",
    },
    "rock stops a dig beside the chest": after_consulting(
        "if context.taken and distance(getattr(context.taken[-1].order, 'square', 'z9'), state.chest) == 1: "
        "raise IllegalOrder('dig.rock', 'You hit rock.')"
    ),
    "a scramble that drops the others' holes": {
        "tuple(hole for hole in state.holes if hole.seat == seat)": "()",
        "            for hole in state.holes\n": "            for hole in state.holes if hole.seat == seat\n",
    },
}
