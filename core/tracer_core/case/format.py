"""The tables of a case file, and its format version."""

from sqlite_utils import Database, Migrations

from tracer_core.site.sqlite_file import FileKind

_migrations = Migrations("case")
CASE_FILE = FileKind("case", b"TrcC", 1, _migrations)

_FIRST_TABLES = """
    CREATE TABLE site (id TEXT NOT NULL, folder TEXT NOT NULL, from_case TEXT NOT NULL,
        map TEXT NOT NULL);
    CREATE TABLE clocks (camera TEXT NOT NULL, version INTEGER NOT NULL, offset_s REAL NOT NULL,
        drift_s_per_day REAL NOT NULL, anchor_s REAL NOT NULL, timezone TEXT NOT NULL,
        method TEXT NOT NULL, uncertainty_s REAL, note TEXT NOT NULL,
        PRIMARY KEY (camera, version));
    CREATE TABLE recordings (id INTEGER PRIMARY KEY, camera TEXT NOT NULL, path TEXT NOT NULL,
        recorder_start_s REAL NOT NULL, duration_s REAL NOT NULL,
        width INTEGER NOT NULL, height INTEGER NOT NULL, gaps TEXT NOT NULL, pane TEXT NOT NULL,
        start_source TEXT NOT NULL, exhibit TEXT NOT NULL, supplier TEXT NOT NULL);
    CREATE TABLE queries (id INTEGER PRIMARY KEY, started TEXT NOT NULL, uuid TEXT NOT NULL);
    CREATE TABLE query_clocks (query INTEGER NOT NULL REFERENCES queries, camera TEXT NOT NULL,
        version INTEGER NOT NULL, PRIMARY KEY (query, camera));
    CREATE TABLE events (id INTEGER PRIMARY KEY, query INTEGER NOT NULL REFERENCES queries,
        kind TEXT NOT NULL, data TEXT NOT NULL);
    CREATE INDEX events_by_query ON events (query, kind);
    CREATE TABLE decisions (id INTEGER PRIMARY KEY, query INTEGER NOT NULL REFERENCES queries,
        kind TEXT NOT NULL, data TEXT NOT NULL);

    CREATE VIEW rounds AS SELECT query, json_extract(data, '$.number') AS number,
        json_extract(data, '$.reason') AS reason, json_extract(data, '$.probes') AS probes,
        json_extract(data, '$.belief') AS belief,
        json_extract(data, '$.frames_examined') AS frames_examined
        FROM events WHERE kind = 'RoundDone';
    CREATE VIEW candidates AS SELECT query, json_extract(data, '$.candidate.id') AS candidate,
        json_extract(data, '$.candidate.sighting.moment.camera') AS camera,
        json_extract(data, '$.candidate.sighting.moment.time_s') AS time_s,
        json_extract(data, '$.candidate.sighting.box') AS box,
        json_extract(data, '$.candidate.similarity') AS similarity, max(id) AS event
        FROM events WHERE kind = 'CandidateWeighed' GROUP BY query, candidate;
    CREATE VIEW reviews AS SELECT id, query, json_extract(data, '$.candidate') AS candidate,
        json_extract(data, '$.state') AS state, json_extract(data, '$.who') AS who,
        json_extract(data, '$.when_s') AS when_s
        FROM decisions WHERE kind = 'Review';
    CREATE VIEW hits AS SELECT query, candidate, camera, time_s, box, similarity,
        coalesce(reviewed, 'proposed') AS state FROM candidates JOIN (
            SELECT query, coalesce(json_extract(data, '$.choice.candidate'),
                json_extract(data, '$.candidate')) AS candidate, kind, max(id)
            FROM events WHERE kind IN ('HitProposed', 'HitWithdrawn') GROUP BY query, candidate
        ) USING (query, candidate) LEFT JOIN (
            SELECT query, candidate, state AS reviewed, max(id)
            FROM reviews GROUP BY query, candidate
        ) USING (query, candidate)
        WHERE kind = 'HitProposed' OR reviewed != 'proposed' ORDER BY query, time_s;
    PRAGMA user_version = 1
"""


@_migrations()
def create_tables(db: Database) -> None:
    for statement in _FIRST_TABLES.split(";"):
        db.execute(statement)
    for change in ("update", "delete"):
        db.execute(
            f"CREATE TRIGGER decisions_never_{change} BEFORE {change} ON decisions "
            "BEGIN SELECT RAISE(ABORT, 'decisions are only ever added'); END"
        )
