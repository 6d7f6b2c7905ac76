-- Each person's games in order, so that a page of them costs the same however many they have played.
CREATE TABLE own_games (
    game TEXT NOT NULL, email TEXT NOT NULL, is_over INTEGER NOT NULL, place INTEGER NOT NULL, PRIMARY KEY (game, email)
);
CREATE INDEX own_games_order ON own_games (email, is_over, place);
INSERT INTO own_games
    SELECT id, lower(email), CASE WHEN status = 'finished' THEN 1 ELSE 0 END, games.rowid
    FROM games JOIN seats ON game = id WHERE email IS NOT NULL
    UNION SELECT id, organiser, CASE WHEN status = 'finished' THEN 1 ELSE 0 END, rowid
    FROM games WHERE organiser IS NOT NULL;
