ALTER TABLE games ADD title TEXT NOT NULL DEFAULT '';
ALTER TABLE games ADD is_anonymous INTEGER NOT NULL DEFAULT 0;
ALTER TABLE games ADD publishers TEXT NOT NULL DEFAULT '';
ALTER TABLE games ADD listing TEXT NOT NULL DEFAULT '';
ALTER TABLE games ADD tournament TEXT;
CREATE INDEX games_tournament ON games (tournament) WHERE tournament IS NOT NULL;
CREATE TABLE listings (
    game TEXT PRIMARY KEY, list TEXT NOT NULL, ruleset TEXT NOT NULL, at REAL NOT NULL, entry BLOB NOT NULL
);
CREATE INDEX listings_list ON listings (list, at, game);
CREATE INDEX listings_ruleset ON listings (list, ruleset, at, game);

CREATE TABLE participants (
    game TEXT NOT NULL, seat INTEGER NOT NULL, player TEXT NOT NULL, name TEXT NOT NULL, since INTEGER NOT NULL,
    PRIMARY KEY (game, seat)
);
CREATE INDEX participants_player ON participants (player);
INSERT INTO participants
    SELECT game, seat, lower(email), '', position FROM seats JOIN games ON id = game
    WHERE email IS NOT NULL AND position > 0;

CREATE TABLE tournaments (
    id TEXT PRIMARY KEY, status TEXT NOT NULL, organiser TEXT, created REAL NOT NULL, due REAL, data BLOB NOT NULL,
    revision INTEGER NOT NULL
);
CREATE INDEX tournaments_created ON tournaments (created, id);
CREATE INDEX tournaments_due ON tournaments (due) WHERE due IS NOT NULL;
CREATE INDEX tournaments_organiser ON tournaments (organiser) WHERE organiser IS NOT NULL;
CREATE TABLE entrants (
    tournament TEXT NOT NULL, number INTEGER NOT NULL, name TEXT NOT NULL, email TEXT, state TEXT NOT NULL,
    PRIMARY KEY (tournament, number)
);
CREATE INDEX entrants_email ON entrants (email);

-- The projections, and the games that they have yet to take in.
CREATE TABLE results (
    game TEXT NOT NULL, seat INTEGER NOT NULL, ruleset TEXT NOT NULL, ended REAL NOT NULL, player TEXT NOT NULL,
    name TEXT NOT NULL, place INTEGER NOT NULL, outcome TEXT NOT NULL, dropped_out INTEGER NOT NULL,
    is_rated INTEGER NOT NULL, turns INTEGER NOT NULL, hours REAL NOT NULL, late INTEGER NOT NULL,
    missed INTEGER NOT NULL, mu REAL NOT NULL, sigma REAL NOT NULL, PRIMARY KEY (game, seat)
);
CREATE INDEX results_ruleset ON results (ruleset, ended, game);
CREATE INDEX results_player ON results (player, ruleset, ended, game);
CREATE TABLE ratings (
    ruleset TEXT NOT NULL, player TEXT NOT NULL, id TEXT NOT NULL, name TEXT NOT NULL, rating INTEGER NOT NULL,
    games INTEGER NOT NULL, wins INTEGER NOT NULL, draws INTEGER NOT NULL, turns INTEGER NOT NULL, hours REAL NOT NULL,
    late INTEGER NOT NULL, missed INTEGER NOT NULL, PRIMARY KEY (player, ruleset)
);
CREATE INDEX ratings_order ON ratings (ruleset, rating, id);
CREATE TABLE unscored (game TEXT NOT NULL, id INTEGER PRIMARY KEY AUTOINCREMENT);
CREATE INDEX unscored_game ON unscored (game);
INSERT INTO unscored (game) SELECT id FROM games WHERE status = 'finished' AND position > 0 ORDER BY changed, rowid;
CREATE TABLE scoring (revision INTEGER NOT NULL);
INSERT INTO scoring VALUES (0);
