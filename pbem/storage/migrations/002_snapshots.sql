CREATE TABLE snapshots (
    game TEXT NOT NULL, position INTEGER NOT NULL, code TEXT NOT NULL, data BLOB NOT NULL, PRIMARY KEY (game, position)
);
