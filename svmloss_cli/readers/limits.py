"""The limits that every format shares. Those on lines and documents stand with their readers."""

from svmloss_cli.errors import UserError

CLASS_LIMIT = 1_000_000
WEIGHT_LIMIT = 500_000_000
_OTHER_COLUMNS = 100  # room for labels, ids and the like, until their roles are known


def check_classes(count: int, source: str) -> None:
    """Refuses too many scores or features."""
    if count > CLASS_LIMIT:
        raise UserError(
            f"a row has {count:,} values, over the limit of {CLASS_LIMIT:,} classes or features.",
            source,
        )


def check_width(width: int, source: str) -> None:
    """Refuses too many columns, whatever their roles."""
    if width > CLASS_LIMIT + _OTHER_COLUMNS:
        check_classes(width, source)


def check_weights(classes: int, features: int, source: str) -> None:
    """Refuses too large a W, which is dense however sparse the features are."""
    if classes * features > WEIGHT_LIMIT:
        raise UserError(
            f"with {classes:,} classes and {features:,} features, W would be over the limit of "
            f"{WEIGHT_LIMIT // 10**6} million numbers.",
            source,
        )
