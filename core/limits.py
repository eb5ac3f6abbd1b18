"""The most that promptsway takes in. Each is well above real use, and is checked before the work that it guards."""

from .errors import InputError

SPLIT = "Split the file, or leave out what is not needed."

MOST_FILE_BYTES = 100_000_000
MOST_UNPACKED = 300_000_000  # A workbook or a Parquet file.
MOST_UNPACKED_RUN = 4_000_000_000
MOST_ROWS = 2_000_000
MOST_COLUMNS = 1_000
MOST_CELLS = 15_000_000
MOST_NESTING = 50
MOST_QUESTIONS = 200_000
LONGEST_TEXT = 200_000  # Characters in one cell.
MOST_RANKED = 500
MOST_CALLS = 20_000_000
MOST_RUN_FILE_BYTES = 1_000_000


def size_in_words(size: int) -> str:
    return f"{size / 1e6:,.0f} MB"


def check_limit(place: str, count: int, most: int, things: str, remedy: str) -> None:
    if count > most:
        amounts = [size_in_words(amount) if things == "bytes" else f"{amount:,} {things}" for amount in (count, most)]
        raise InputError(f"{place}: it comes to {amounts[0]} or more, and the limit is {amounts[1]}. {remedy}")
