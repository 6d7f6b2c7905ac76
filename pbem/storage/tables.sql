CREATE TABLE IF NOT EXISTS games (
    id TEXT PRIMARY KEY, ruleset TEXT NOT NULL, seed BLOB NOT NULL, key BLOB NOT NULL, created REAL NOT NULL,
    organiser TEXT, substitutes TEXT NOT NULL, plan BLOB, status TEXT NOT NULL, position INTEGER NOT NULL, due REAL,
    revision INTEGER NOT NULL
);
CREATE INDEX IF NOT EXISTS games_due ON games (due) WHERE due IS NOT NULL;
CREATE INDEX IF NOT EXISTS games_organiser ON games (organiser) WHERE organiser IS NOT NULL;
CREATE TABLE IF NOT EXISTS seats (
    game TEXT NOT NULL, seat INTEGER NOT NULL, email TEXT, key BLOB NOT NULL, told INTEGER NOT NULL,
    heard INTEGER NOT NULL, thread TEXT NOT NULL, reminded REAL NOT NULL,
    PRIMARY KEY (game, seat)
);
CREATE INDEX IF NOT EXISTS seats_email ON seats (lower(email));
CREATE TABLE IF NOT EXISTS people (
    email TEXT PRIMARY KEY, id TEXT NOT NULL UNIQUE, key BLOB NOT NULL, zone TEXT NOT NULL, digest INTEGER NOT NULL,
    mail TEXT NOT NULL, bounced REAL NOT NULL
);
CREATE TABLE IF NOT EXISTS aliases (email TEXT NOT NULL, alias TEXT NOT NULL, PRIMARY KEY (email, alias));
CREATE TABLE IF NOT EXISTS watchers (
    game TEXT NOT NULL, email TEXT NOT NULL, told INTEGER NOT NULL, due REAL NOT NULL, PRIMARY KEY (email, game)
);
CREATE INDEX IF NOT EXISTS watchers_due ON watchers (due);
CREATE TABLE IF NOT EXISTS messages (
    game TEXT NOT NULL, position INTEGER NOT NULL, at REAL NOT NULL, sender INTEGER, addressee INTEGER,
    text TEXT NOT NULL, author TEXT, id INTEGER PRIMARY KEY AUTOINCREMENT
);
CREATE INDEX IF NOT EXISTS messages_game ON messages (game, id);
CREATE TABLE IF NOT EXISTS awaited (
    code TEXT PRIMARY KEY, kind TEXT NOT NULL, email TEXT NOT NULL, detail TEXT NOT NULL, since REAL NOT NULL,
    expires REAL NOT NULL, game TEXT, seat INTEGER, arrival INTEGER
);
CREATE INDEX IF NOT EXISTS awaited_expires ON awaited (expires);
CREATE INDEX IF NOT EXISTS awaited_email ON awaited (email);
CREATE INDEX IF NOT EXISTS awaited_game ON awaited (game) WHERE game IS NOT NULL;
CREATE TABLE IF NOT EXISTS tallies (what TEXT NOT NULL, at REAL NOT NULL);
CREATE INDEX IF NOT EXISTS tallies_what ON tallies (what, at);
CREATE TABLE IF NOT EXISTS outages (recipient TEXT, began REAL NOT NULL, ended REAL NOT NULL);
CREATE INDEX IF NOT EXISTS outages_recipient ON outages (recipient, ended);
CREATE TABLE IF NOT EXISTS pulse (only INTEGER PRIMARY KEY, at REAL NOT NULL);
CREATE TABLE IF NOT EXISTS notices (
    game TEXT NOT NULL, seat INTEGER NOT NULL, receipt BLOB, kind TEXT NOT NULL, not_before REAL NOT NULL,
    id INTEGER PRIMARY KEY AUTOINCREMENT
);
CREATE INDEX IF NOT EXISTS notices_time ON notices (not_before);
CREATE INDEX IF NOT EXISTS notices_seat ON notices (game, seat);
CREATE TABLE IF NOT EXISTS memos (
    recipient TEXT NOT NULL, subject TEXT NOT NULL, sections BLOB NOT NULL, token TEXT, in_reply_to TEXT NOT NULL,
    id INTEGER PRIMARY KEY AUTOINCREMENT
);
CREATE TABLE IF NOT EXISTS alerts (subject TEXT NOT NULL, text TEXT NOT NULL, id INTEGER PRIMARY KEY AUTOINCREMENT);
CREATE TABLE IF NOT EXISTS letters (
    recipient TEXT NOT NULL, raw BLOB NOT NULL, attempts INTEGER NOT NULL, next_try REAL, error TEXT NOT NULL,
    written REAL NOT NULL, id INTEGER PRIMARY KEY AUTOINCREMENT
);
CREATE INDEX IF NOT EXISTS letters_recipient ON letters (recipient, id);
CREATE TABLE IF NOT EXISTS inbox (
    received REAL NOT NULL, sender TEXT NOT NULL, recipients TEXT NOT NULL, raw BLOB NOT NULL,
    id INTEGER PRIMARY KEY AUTOINCREMENT, state TEXT NOT NULL DEFAULT 'new', answered TEXT
);
CREATE INDEX IF NOT EXISTS inbox_state ON inbox (state, id);
CREATE INDEX IF NOT EXISTS inbox_answered ON inbox (answered, received) WHERE answered IS NOT NULL;
CREATE TABLE IF NOT EXISTS handled (key TEXT PRIMARY KEY, fingerprint TEXT NOT NULL, answer BLOB NOT NULL);
CREATE TABLE IF NOT EXISTS held (
    game TEXT NOT NULL, seat INTEGER NOT NULL, prompt TEXT, door TEXT NOT NULL, lines BLOB NOT NULL,
    entropy TEXT NOT NULL, error TEXT NOT NULL,
    PRIMARY KEY (game, seat)
);
CREATE TABLE IF NOT EXISTS stuck (game TEXT PRIMARY KEY);
PRAGMA user_version = 1
