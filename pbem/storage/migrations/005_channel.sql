-- How the held orders came.
ALTER TABLE held RENAME COLUMN door TO channel;
