-- Version 2.

-- Call stacks: see server/model/stacks.h.
ALTER TABLE runs ADD COLUMN stacks TEXT; -- source, symbols, inlining or edges
ALTER TABLE runs ADD COLUMN cut_stacks_percent REAL;

-- For runs that count something other than time.
ALTER TABLE runs ADD COLUMN measure TEXT; -- as its file names it
ALTER TABLE runs ADD COLUMN unit TEXT; -- such as "instructions"; NULL for time
ALTER TABLE runs ADD COLUMN amount REAL; -- 100% of the run, in that unit
ALTER TABLE functions ADD COLUMN amount REAL;
ALTER TABLE loops ADD COLUMN amount REAL;

-- The call tree, as arrays of little-endian records. A node's id is its position, and the root's is 0.
CREATE TABLE stacks (
    run_id     INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
    whole      REAL NOT NULL, -- the value of 100% of the run
    value_s    REAL, -- the seconds that a value of 1 stands for
    nodes      BLOB NOT NULL, -- (uint32 parent, uint32 sites.id), depth first
    own_values BLOB NOT NULL -- (uint32 node, uint32 threads.position or 0xffffffff, double value)
) STRICT;

CREATE TABLE source_functions (
    run_id      INTEGER NOT NULL, -- stacks
    id          INTEGER NOT NULL, -- within the run, from 0
    module      TEXT NOT NULL,
    name        TEXT, -- NULL stands for the lost callers of a stack that ends early
    file        TEXT,
    line        INTEGER,
    is_borrowed INTEGER NOT NULL, -- 1 if it comes from a system or third-party header
    text        TEXT, -- its source, from text_line on
    text_line   INTEGER,
    PRIMARY KEY (run_id, id)
) STRICT, WITHOUT ROWID;

-- A line that a source function had reached, or one of its loops.
CREATE TABLE sites (
    run_id          INTEGER NOT NULL, -- stacks
    id              INTEGER NOT NULL, -- within the run, from 0
    source_function INTEGER NOT NULL, -- source_functions.id
    file            TEXT,
    line            INTEGER,
    function_id     INTEGER, -- functions.id: the symbol whose code it is
    loop_id         INTEGER, -- loops.id
    is_inlined      INTEGER NOT NULL,
    PRIMARY KEY (run_id, id)
) STRICT, WITHOUT ROWID;

-- From tools that count calls but keep no stacks.
CREATE TABLE calls (
    run_id INTEGER NOT NULL, -- stacks
    id     INTEGER NOT NULL,
    site   INTEGER NOT NULL, -- sites.id, in the caller
    callee INTEGER NOT NULL, -- source_functions.id
    count  REAL,
    value  REAL NOT NULL, -- of the callee and all that it called
    is_recursive INTEGER NOT NULL, -- 1 if the callee was already running
    PRIMARY KEY (run_id, id)
) STRICT, WITHOUT ROWID;

CREATE TRIGGER remove_sites AFTER DELETE ON stacks BEGIN
    DELETE FROM source_functions WHERE run_id = old.run_id;
    DELETE FROM sites WHERE run_id = old.run_id;
    DELETE FROM calls WHERE run_id = old.run_id;
END;

-- A thread's time in MPI and threading runtimes, which settles a tie for the longest thread (server/model/run.h).
-- server/store/migrate.c fills it in for older runs.
ALTER TABLE threads ADD COLUMN waiting_s REAL NOT NULL DEFAULT 0;

-- Why a recorded loop is slow.
ALTER TABLE loops ADD COLUMN working_set_bytes REAL;
ALTER TABLE loops ADD COLUMN iterations_per_s REAL;
ALTER TABLE loops ADD COLUMN gbytes_per_s REAL;
ALTER TABLE loops ADD COLUMN evidence TEXT; -- JSON: see server/model/evidence.h
ALTER TABLE loops ADD COLUMN limited_by TEXT; -- see server/model/limit.h; server/store/migrate.c fills it in for older runs

-- A join also applies in the projects that its runs have moved to.
CREATE TABLE carried_joins (
    join_id INTEGER NOT NULL REFERENCES joins ON DELETE CASCADE,
    project TEXT NOT NULL,
    PRIMARY KEY (join_id, project)
) STRICT, WITHOUT ROWID;

-- From the resource usage of a recorded command.
ALTER TABLE runs ADD COLUMN unsampled_system_s REAL;
ALTER TABLE runs ADD COLUMN page_faults REAL;

-- A large run's functions and loops once more, in blocks that load quickly (server/store/packed_rows.c). They are
-- derived, and made again when absent or of another layout, so any of them may be deleted.
CREATE TABLE packed_rows (
    run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    block  INTEGER NOT NULL, -- from 0
    layout INTEGER NOT NULL, -- a hash of the columns' names
    zstd   BLOB NOT NULL,
    PRIMARY KEY (run_id, block)
) STRICT;

CREATE TRIGGER unpack_functions AFTER UPDATE ON functions BEGIN
    DELETE FROM packed_rows WHERE run_id = new.run_id;
END;
CREATE TRIGGER unpack_loops AFTER UPDATE ON loops BEGIN
    DELETE FROM packed_rows WHERE run_id = new.run_id;
END;
