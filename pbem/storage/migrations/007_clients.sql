ALTER TABLE games ADD organiser_name TEXT NOT NULL DEFAULT '';
ALTER TABLE awaited ADD quoted TEXT NOT NULL DEFAULT '';
CREATE TABLE feed (
    game TEXT NOT NULL, position INTEGER NOT NULL, message INTEGER, id INTEGER PRIMARY KEY AUTOINCREMENT
);
CREATE TABLE webhooks (
    name TEXT PRIMARY KEY, email TEXT NOT NULL, url TEXT NOT NULL, secret TEXT NOT NULL, format TEXT NOT NULL,
    created REAL NOT NULL, delivered REAL NOT NULL, error TEXT NOT NULL, is_stopped INTEGER NOT NULL
);
CREATE INDEX webhooks_email ON webhooks (email);
CREATE TABLE deliveries (
    webhook TEXT NOT NULL, type TEXT NOT NULL, game TEXT NOT NULL, ruleset TEXT NOT NULL, position INTEGER NOT NULL,
    at REAL NOT NULL, attempts INTEGER NOT NULL, next_try REAL NOT NULL, id INTEGER PRIMARY KEY AUTOINCREMENT
);
CREATE INDEX deliveries_due ON deliveries (next_try);
CREATE INDEX deliveries_webhook ON deliveries (webhook, game);
