-- Whom each game waits for, so that a list of games loads none of them.
ALTER TABLE games ADD waits BLOB;
ALTER TABLE own_games ADD deadline INTEGER NOT NULL DEFAULT 0;
CREATE INDEX own_games_asked ON own_games (email, deadline, place) WHERE deadline > 0;
CREATE INDEX own_games_unasked ON own_games (email, place) WHERE deadline = 0 AND is_over = 0;
-- Only its events tell that, so the sweep is to look at each game that waits for anything.
UPDATE games SET due = 0 WHERE due IS NOT NULL AND id NOT IN (SELECT game FROM stuck);
