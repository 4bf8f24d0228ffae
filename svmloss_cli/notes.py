"""Notes and warnings. They wait until the result is out, so that an error stands alone."""

_pending: dict[str, None] = {}


def note(text: str) -> None:
    _pending[f"Note: {text}"] = None


def warn(text: str) -> None:
    _pending[f"Warning: {text}"] = None


def take_notes() -> list[str]:
    """Everything said since the last call, once each and in order."""
    said = list(_pending)
    _pending.clear()
    return said
