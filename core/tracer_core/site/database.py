"""The SQLite file of a site: its tables and its format version."""

from sqlite_utils import Database, Migrations

from tracer_core.site.sqlite_file import FileKind

FILE_NAME = "site.sqlite"

_migrations = Migrations("site")
SITE_FILE = FileKind("site", b"TrcS", 1, _migrations)

_FIRST_TABLES = """
    CREATE TABLE site (id TEXT NOT NULL, name TEXT NOT NULL, timezone TEXT NOT NULL);
    CREATE TABLE cameras (
        id TEXT PRIMARY KEY, name TEXT NOT NULL, latitude REAL, longitude REAL, heading_deg REAL,
        recorder TEXT NOT NULL, masks TEXT NOT NULL);
    CREATE TABLE links (
        source TEXT NOT NULL REFERENCES cameras, target TEXT NOT NULL REFERENCES cameras,
        PRIMARY KEY (source, target));
    CREATE TABLE roads (points TEXT NOT NULL, name TEXT NOT NULL, one_way INTEGER NOT NULL);
    CREATE TABLE plan (value TEXT NOT NULL);
    CREATE TABLE retired (value TEXT NOT NULL);
    CREATE TABLE clocks (
        camera TEXT NOT NULL REFERENCES cameras, version INTEGER NOT NULL, offset_s REAL NOT NULL,
        drift_s_per_day REAL NOT NULL, anchor_s REAL NOT NULL, timezone TEXT NOT NULL,
        method TEXT NOT NULL, uncertainty_s REAL, note TEXT NOT NULL,
        PRIMARY KEY (camera, version));
    CREATE TABLE recordings (
        id INTEGER PRIMARY KEY AUTOINCREMENT, camera TEXT NOT NULL REFERENCES cameras,
        path TEXT NOT NULL, recorder_start_s REAL NOT NULL, duration_s REAL NOT NULL,
        width INTEGER NOT NULL, height INTEGER NOT NULL, gaps TEXT NOT NULL, pane TEXT NOT NULL,
        start_source TEXT NOT NULL, exhibit TEXT NOT NULL, supplier TEXT NOT NULL);
    CREATE TABLE files (
        path TEXT PRIMARY KEY, size INTEGER NOT NULL, sample TEXT, sha256 TEXT,
        measured INTEGER NOT NULL DEFAULT 1);
    CREATE TABLE sources (path TEXT PRIMARY KEY);
    CREATE TABLE left_out (path TEXT PRIMARY KEY, reason TEXT NOT NULL, settled INTEGER NOT NULL);
    CREATE TABLE batches (
        id INTEGER PRIMARY KEY AUTOINCREMENT, source TEXT NOT NULL, added_s REAL NOT NULL,
        vehicles INTEGER NOT NULL, visits INTEGER NOT NULL, digest TEXT NOT NULL,
        query TEXT UNIQUE);
    CREATE TABLE visits (
        batch INTEGER NOT NULL REFERENCES batches, vehicle TEXT NOT NULL,
        camera TEXT NOT NULL REFERENCES cameras, enter_s REAL NOT NULL, leave_s REAL NOT NULL);
    CREATE TABLE predictor (kind TEXT NOT NULL, last_batch INTEGER NOT NULL, weights BLOB);
    CREATE TABLE calibrations (number INTEGER PRIMARY KEY, models TEXT NOT NULL, data BLOB NOT NULL)
"""


@_migrations()
def create_tables(db: Database) -> None:
    for statement in _FIRST_TABLES.split(";"):
        db.execute(statement)
    db.execute("PRAGMA user_version = 1")
