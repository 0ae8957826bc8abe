-- Version 1. A figure that the source did not give is NULL. Metrics are explained in
-- server/model/metrics.def, and a run's fields in server/model/run_fields.def.

-- One imported experiment, page or table.
CREATE TABLE reports (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    fingerprint TEXT NOT NULL, -- of its originals' contents, to recognise a second upload
    importer    TEXT NOT NULL,
    run_count   INTEGER NOT NULL -- as imported, whatever was deleted since
) STRICT;
CREATE INDEX reports_by_fingerprint ON reports (fingerprint);

-- Long contents, stored once however many runs hold them.
CREATE TABLE contents (
    id     INTEGER PRIMARY KEY,
    digest TEXT NOT NULL UNIQUE,
    size   INTEGER NOT NULL, -- before compression
    zstd   BLOB NOT NULL
) STRICT;

-- The files that a report was read from.
CREATE TABLE originals (
    report_id  INTEGER NOT NULL REFERENCES reports ON DELETE CASCADE,
    path       TEXT NOT NULL,
    content_id INTEGER NOT NULL, -- contents
    PRIMARY KEY (report_id, path)
) STRICT, WITHOUT ROWID;

CREATE TABLE runs (
    id                INTEGER PRIMARY KEY AUTOINCREMENT,
    report_id         INTEGER NOT NULL REFERENCES reports,
    position          INTEGER NOT NULL, -- in its report, from 0
    revision          INTEGER NOT NULL DEFAULT 1, -- rises with each change, so that caches can tell
    imported_at       TEXT NOT NULL,
    deleted_at        TEXT, -- set while in the trash
    name              TEXT NOT NULL,
    project           TEXT NOT NULL,
    notes             TEXT,
    commit_id         TEXT,
    branch            TEXT,
    date              TEXT,
    tool              TEXT,
    tool_version      TEXT,
    executable        TEXT,
    command           TEXT,
    host              TEXT,
    cpu               TEXT,
    architecture      TEXT,
    microarchitecture TEXT,
    os                TEXT,
    compiler          TEXT,
    flags             TEXT,
    credit            TEXT,
    profiled_s        REAL,
    wall_s            REAL,
    threads           REAL,
    processes         REAL,
    nodes             REAL,
    samples           REAL,
    repeat            REAL,
    discarded_loops   REAL,
    profiled_inferred INTEGER NOT NULL, -- 1 if profiled_s was worked out from the rows
    function_count    INTEGER NOT NULL,
    loop_count        INTEGER NOT NULL,
    tags              TEXT NOT NULL, -- JSON: ["text"]
    warnings          TEXT NOT NULL, -- JSON: ["text"]
    categories        TEXT -- JSON: {"MPI": percent}
) STRICT;
CREATE INDEX runs_latest_first ON runs (deleted_at, report_id DESC, position);
CREATE UNIQUE INDEX runs_of_report ON runs (report_id, position);
CREATE INDEX runs_by_project ON runs (project, deleted_at, report_id DESC, position);
CREATE INDEX runs_by_date ON runs (project, deleted_at, coalesce(date, imported_at), id, branch);

-- Every function name, once. The id is a hash of the two texts, so it is the same in every database.
CREATE TABLE symbols (
    id     INTEGER PRIMARY KEY,
    module TEXT NOT NULL,
    name   TEXT NOT NULL
) STRICT;

CREATE TABLE functions (
    run_id          INTEGER NOT NULL, -- runs
    symbol_id       INTEGER NOT NULL, -- symbols
    id              INTEGER NOT NULL, -- within the run, from 1
    key             TEXT NOT NULL, -- for URLs and joins; survives a reimport
    number          INTEGER, -- the profiler's id
    file            TEXT,
    first_line      INTEGER,
    last_line       INTEGER,
    regions         TEXT, -- JSON: [[file, first, last]], where there are several
    categories      TEXT, -- JSON: {"MPI": percent}
    options_id      INTEGER, -- compile_options
    link_name       TEXT,
    coverage REAL, time_s REAL, max_time_s REAL, mean_time_s REAL, longest_time_s REAL,
    self_coverage REAL, self_time_s REAL, self_max_time_s REAL, self_mean_time_s REAL, self_longest_time_s REAL,
    threads REAL, coverage_deviation REAL, time_deviation REAL, gflops REAL, samples REAL,
    PRIMARY KEY (run_id, symbol_id, id)
) STRICT, WITHOUT ROWID;

CREATE TABLE loops (
    run_id          INTEGER NOT NULL, -- runs
    symbol_id       INTEGER NOT NULL, -- symbols: its module and its function's name, '' if none
    id              INTEGER NOT NULL,
    key             TEXT NOT NULL,
    number          INTEGER,
    file            TEXT,
    first_line      INTEGER,
    last_line       INTEGER,
    regions         TEXT,
    categories      TEXT,
    options_id      INTEGER,
    function_id     INTEGER, -- functions.id in the same run
    parent_id       INTEGER, -- loops.id in the same run
    nesting         TEXT NOT NULL, -- known, inferred or unknown
    level           TEXT, -- Single, Innermost, InBetween or Outermost
    bottlenecks     TEXT,
    coverage REAL, time_s REAL, max_time_s REAL, mean_time_s REAL, longest_time_s REAL,
    self_coverage REAL, self_time_s REAL, self_max_time_s REAL, self_mean_time_s REAL, self_longest_time_s REAL,
    threads REAL, coverage_deviation REAL, time_deviation REAL, gflops REAL, samples REAL,
    vectorization_ratio REAL, vector_length_use REAL,
    speedup_no_scalar_integer REAL, speedup_fp_vectorized REAL, speedup_fully_vectorized REAL,
    speedup_fp_only REAL, speedup_balanced REAL, cycles REAL, paths REAL,
    stride_0 REAL, stride_1 REAL, stride_n REAL, stride_unknown REAL, stride_indirect REAL,
    array_access_efficiency REAL,
    PRIMARY KEY (run_id, id)
) STRICT, WITHOUT ROWID;

-- In place of foreign keys, whose check of every row slows an import.
CREATE TRIGGER remove_rows AFTER DELETE ON runs BEGIN
    DELETE FROM functions WHERE run_id = old.id;
    DELETE FROM loops WHERE run_id = old.id;
END;

-- Option lists run to a thousand characters and few differ, so rows refer to them.
CREATE TABLE compile_options (
    run_id  INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    id      INTEGER NOT NULL,
    options TEXT NOT NULL,
    PRIMARY KEY (run_id, id)
) STRICT, WITHOUT ROWID;

CREATE TABLE threads (
    run_id     INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    position   INTEGER NOT NULL, -- from 0
    node       TEXT,
    process    TEXT,
    name       TEXT,
    rank       INTEGER,
    time_s     REAL,
    categories TEXT,
    PRIMARY KEY (run_id, position)
) STRICT, WITHOUT ROWID;

-- A function's time on each thread includes its loops; a loop's is its own.
CREATE TABLE thread_times (
    run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    key    TEXT NOT NULL,
    times  TEXT NOT NULL, -- JSON: [[threads.position, seconds]]
    PRIMARY KEY (run_id, key)
) STRICT;

-- A row's source, assembly, advice and callers, each as JSON (server/model/detail.h).
CREATE TABLE details (
    run_id     INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    key        TEXT NOT NULL,
    part       TEXT NOT NULL,
    content_id INTEGER NOT NULL, -- contents
    PRIMARY KEY (run_id, key, part)
) STRICT, WITHOUT ROWID;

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
