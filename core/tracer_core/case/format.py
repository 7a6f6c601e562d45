"""The tables of a case file, and its format version."""

from sqlite_utils import Database, Migrations

from tracer_core.site.sqlite_file import FileKind

_migrations = Migrations("case")
CASE_FILE = FileKind("case", b"TrcC", 1, _migrations)

_FIRST_TABLES = """
    CREATE TABLE site (id TEXT NOT NULL, folder TEXT NOT NULL, from_case TEXT NOT NULL,
        edition INTEGER NOT NULL, copy TEXT NOT NULL);
    CREATE TABLE log (id INTEGER PRIMARY KEY, query INTEGER, kind TEXT NOT NULL,
        edition INTEGER NOT NULL, time TEXT NOT NULL, who TEXT NOT NULL, hash TEXT NOT NULL,
        data TEXT NOT NULL);
    CREATE INDEX log_by_query ON log (query, kind);
    CREATE TABLE head (id INTEGER NOT NULL, hash TEXT NOT NULL);
    INSERT INTO head VALUES (0, '');

    CREATE VIEW rounds AS SELECT query, json_extract(data, '$.number') AS number,
        json_extract(data, '$.reason') AS reason, json_extract(data, '$.probes') AS probes,
        json_extract(data, '$.belief') AS belief,
        json_extract(data, '$.frames_examined') AS frames_examined
        FROM log WHERE kind = 'RoundDone';
    CREATE VIEW reviews AS SELECT id, query, json_extract(data, '$.candidate') AS candidate,
        json_extract(data, '$.state') AS state, json_extract(data, '$.basis') AS basis,
        json_extract(data, '$.who') AS who, json_extract(data, '$.when_s') AS when_s
        FROM log WHERE kind = 'Review';
    PRAGMA user_version = 1
"""


@_migrations()
def create_tables(db: Database) -> None:
    for statement in _FIRST_TABLES.split(";"):
        db.execute(statement)
    for change in ("update", "delete"):
        db.execute(
            f"CREATE TRIGGER log_never_{change} BEFORE {change} ON log "
            "BEGIN SELECT RAISE(ABORT, 'entries are only ever added to the log'); END"
        )
