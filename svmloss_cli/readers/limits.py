"""How much of a table is read at a time, and how large it may be."""

from svmloss_cli.messages import UserError

HEAD_ROWS = 1000
CHUNK_CELLS = 1 << 18  # with fewer, threads spend their time waiting for each other
CLASS_LIMIT = 1_000_000
WEIGHT_LIMIT = 500_000_000
OTHER_COLUMNS = 100  # room for labels, ids and the like, until their roles are known


def rows_per_chunk(width: int) -> int:
    return max(1, CHUNK_CELLS // max(width, 8))


def rows_in_head(width: int) -> int:
    """How many rows of a binary format to look at, since each cell becomes a Python object."""
    return min(HEAD_ROWS, rows_per_chunk(width) // 8 + 2)


def check_classes(count: int, source: str) -> None:
    if count > CLASS_LIMIT:
        raise UserError(
            f"a row has {count:,} values, over the limit of {CLASS_LIMIT:,} classes or features.",
            source,
        )


def check_width(width: int, source: str) -> None:
    """Refuses too many columns, whatever their roles."""
    if width > CLASS_LIMIT + OTHER_COLUMNS:
        check_classes(width, source)


def check_weights(classes: int, features: int, source: str) -> None:
    """Refuses too large a W, which is dense however sparse the features are."""
    if classes * features > WEIGHT_LIMIT:
        raise UserError(
            f"with {classes:,} classes and {features:,} features, W would be over the limit of "
            f"{WEIGHT_LIMIT // 10**6} million numbers.",
            source,
        )
