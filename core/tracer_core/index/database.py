"""The SQLite file of a site's tracks: its tables and its format version.

Nothing in it names a camera or a wall time. Both follow from a recording, as the site now has it.
"""

from sqlite_utils import Database, Migrations

from tracer_core.site.sqlite_file import FileKind

FILE_NAME = "tracks.sqlite"
# For files made from the tracks. It is emptied whenever something is deleted from the index.
DERIVED_FOLDER = "tracks-derived"

_migrations = Migrations("index")
INDEX_FILE = FileKind("index", b"TrcI", 1, _migrations)

# Times are seconds from a recording's first frame. `parts` is the paper's camera table: a row for
# each recording that a track runs through, in time order. Long values are kept out of `tracks`, so
# that a million of its rows are read quickly.
_FIRST_TABLES = """
    CREATE TABLE catalogues (
        id INTEGER PRIMARY KEY, site TEXT NOT NULL, models TEXT NOT NULL,
        deletions INTEGER NOT NULL DEFAULT 0, UNIQUE (site, models));
    CREATE TABLE sections (
        catalogue INTEGER NOT NULL, recording INTEGER NOT NULL, start_s REAL NOT NULL,
        end_s REAL NOT NULL, PRIMARY KEY (catalogue, recording, start_s)) WITHOUT ROWID;
    CREATE TABLE tracks (
        id INTEGER PRIMARY KEY AUTOINCREMENT, catalogue INTEGER NOT NULL,
        first_recording INTEGER NOT NULL, start_s REAL NOT NULL,
        last_recording INTEGER NOT NULL, end_s REAL NOT NULL, kind INTEGER NOT NULL, plate TEXT);
    CREATE TABLE parts (
        catalogue INTEGER NOT NULL, recording INTEGER NOT NULL, start_s REAL NOT NULL,
        track INTEGER NOT NULL, end_s REAL NOT NULL, plate_read INTEGER NOT NULL,
        PRIMARY KEY (catalogue, recording, start_s, track)) WITHOUT ROWID;
    CREATE INDEX parts_by_track ON parts (track);
    CREATE TABLE features (track INTEGER PRIMARY KEY, features BLOB NOT NULL);
    CREATE TABLE details (
        track INTEGER PRIMARY KEY, length INTEGER NOT NULL, views INTEGER NOT NULL,
        light TEXT NOT NULL, points BLOB NOT NULL, clearest BLOB NOT NULL, crop BLOB NOT NULL);
    CREATE TABLE plates (
        track INTEGER PRIMARY KEY, confidence REAL NOT NULL, fingerprint BLOB NOT NULL,
        crop BLOB NOT NULL)
"""


@_migrations()
def create_tables(db: Database) -> None:
    for statement in _FIRST_TABLES.split(";"):
        db.execute(statement)
    db.execute("PRAGMA user_version = 1")
