"""Start a game by mail."""

ADA = "Ada Lovelace <ada@example.org>"


def start(system, text="new treasure with Ben <ben@example.org> and cy@example.org"):
    [asking] = system.write(ADA, text)
    letters = system.answer(asking, "confirm")
    system.id = next((row.id for row in system.store.games.newest()), None)
    return letters
