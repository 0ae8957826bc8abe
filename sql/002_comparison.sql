-- Version 2: comparisons.

-- A run's functions as packed arrays (server/model/digest.h). They are derived from `functions`, and rebuilt
-- when absent or out of date, so any of them may be deleted.
CREATE TABLE digests (
    run_id   INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
    revision INTEGER NOT NULL, -- the run's, when this was made
    packed   BLOB NOT NULL
) STRICT;

-- Users' corrections to the pairing, applied in the order of their ids.
CREATE TABLE joins (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    project    TEXT NOT NULL,
    kind       TEXT NOT NULL, -- function or loop
    action     TEXT NOT NULL, -- join: the members' rows become one; detach: the members leave their rows,
                              -- together; scatter: each member gets a row of its own
    members    TEXT NOT NULL, -- member keys, between commas
    label      TEXT NOT NULL,
    created_at TEXT NOT NULL
) STRICT;
CREATE INDEX joins_by_project ON joins (project);
