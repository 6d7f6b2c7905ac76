-- One key signed all of a holder's tokens. Each kind gets its own, so that it can be replaced alone.
ALTER TABLE seats ADD mail_key BLOB;
UPDATE seats SET mail_key = key;
ALTER TABLE people ADD mail_key BLOB;
ALTER TABLE people ADD stop_key BLOB;
UPDATE people SET mail_key = key, stop_key = key;
ALTER TABLE games ADD changed REAL NOT NULL DEFAULT 0;
UPDATE games SET changed = coalesce((SELECT max(at) FROM pulse WHERE at > games.created), created);
ALTER TABLE games ADD prompt_offset INTEGER NOT NULL DEFAULT 0;
ALTER TABLE inbox ADD confirmed INTEGER NOT NULL DEFAULT 0;
CREATE TABLE tokens (
    digest TEXT PRIMARY KEY, kind TEXT NOT NULL, email TEXT, label TEXT NOT NULL, created REAL NOT NULL,
    used REAL NOT NULL, expires REAL NOT NULL, game TEXT, seat INTEGER, parent TEXT NOT NULL
);
CREATE INDEX tokens_email ON tokens (email);
CREATE INDEX tokens_expires ON tokens (expires);
CREATE INDEX watchers_game ON watchers (game);
CREATE TABLE secrets (name TEXT PRIMARY KEY, value BLOB NOT NULL);
INSERT INTO secrets SELECT key, answer FROM handled WHERE key = 'operator token';
DELETE FROM handled WHERE key = 'operator token';
