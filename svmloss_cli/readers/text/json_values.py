"""From JSON text to Python values, with errors that say where."""

import json
from collections import Counter
from typing import Any

from svmloss_cli.errors import UserError, quote


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if len(found) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise UserError(f"the key {quote(key)} is repeated in one object.")
    return found


_DECODER = json.JSONDecoder(object_pairs_hook=_object, strict=False)


def parse_json(text: str, source: str, line: int | None = None) -> Any:
    """`line` is where the text stands in its file, if it is one line of it."""
    place = source if line is None else f"{source}, line {line}"
    try:
        return _DECODER.decode(text)
    except json.JSONDecodeError as error:
        found = text[error.pos : error.pos + 20].partition("\n")[0]
        raise UserError(
            f"this is not valid JSON ({error.msg.removesuffix(' at')}, "
            f"at {quote(found) if found else 'the end'}).",
            f"{source}, line {line or error.lineno}, column {error.colno}",
        ) from None
    except RecursionError:
        raise UserError("the JSON is nested too deeply to be a table.", place) from None
    except ValueError:
        raise UserError("a number has too many digits.", place) from None
    except UserError as error:
        raise error.at(place) from None
