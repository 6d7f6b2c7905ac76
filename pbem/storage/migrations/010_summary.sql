-- Each game's players and how it stands, so that the operator's list loads no game.
ALTER TABLE games ADD summary TEXT;
