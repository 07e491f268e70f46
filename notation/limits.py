"""Sizes beyond which input is refused. All are far above real use."""

MEGABYTE = 1 << 20

FILE_BYTES = 512 * MEGABYTE
MATCH_BYTES = 32 * MEGABYTE
ARCHIVE_FILES = 100_000
LINE_CHARACTERS = 10_000
TURN_ACTIONS = 100
MATCH_LENGTH = 999
CUBE_VALUE = 1 << 20
# A match with more unreadable lines than this is not a record with a few typos.
UNREADABLE_LINES = 200
