"""How large a site's inputs may be. Past these, an import stops before it runs out of memory."""

MAX_CAMERAS = 5_000
MAX_LINKS = 250_000
MAX_VISITS = 1_000_000
MAX_QUERIES = 100_000
MAX_FOOTAGE_FILES = 500_000
MAX_TEXT_FILE_MB = 100
MAX_UNPACKED_GB = 2_000
MAX_ZIP_RATIO = 100
