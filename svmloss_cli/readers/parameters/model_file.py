"""The model file that `train --save` writes and `--model` reads; see docs/training.md."""

import json
from collections.abc import Sequence
from contextlib import closing
from typing import Any

import numpy as np

from svmloss_cli.core.arrays import Matrix
from svmloss_cli.core.encoding import Encoding
from svmloss_cli.core.problem import LinearModel, Problem, Scaling
from svmloss_cli.core.settings import LOSS_OPTIONS, LossOption, Settings, ValueKind
from svmloss_cli.messages import UserError, quote
from svmloss_cli.readers.formats.json import read_document
from svmloss_cli.readers.source import Source

BINARY_FORMAT = 2  # the version that adds `binary`
ENCODING_FORMAT = 3  # and `encoding`
FORMAT_VERSION = max(ENCODING_FORMAT, *(option.first_format for option in LOSS_OPTIONS.values()))


def _version_needed(problem: Problem, model: LinearModel) -> int:
    """The oldest format version that holds this model, so that most releases can open it."""
    of_options = (LOSS_OPTIONS[name].first_format for name in problem.settings.changed())
    of_model = ENCODING_FORMAT if model.encoding else BINARY_FORMAT if problem.binary else 1
    return max([of_model, *of_options])


def _options_in(version: int) -> dict[str, LossOption]:
    return {name: o for name, o in LOSS_OPTIONS.items() if o.first_format <= version}


def model_json(problem: Problem, model: LinearModel) -> str:
    """The text of the model file. Floats are written in full, so they read back bit for bit."""
    scaling, version = model.scaling, _version_needed(problem, model)
    settings = {o.key: problem.settings.plain(name) for name, o in _options_in(version).items()}
    fields = {
        "format_version": version,
        **({"binary": problem.binary} if version >= BINARY_FORMAT else {}),
        "classes": list(problem.classes),
        "features": model.feature_names and list(model.feature_names),
        **({"encoding": _stored(model.encoding)} if version >= ENCODING_FORMAT else {}),
        "settings": settings,
        "scaling": scaling and {"mean": scaling.mean.tolist(), "scale": scaling.scale.tolist()},
        "bias": model.bias.tolist(),
        "weights": model.weights.tolist(),
    }
    lines = (f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in fields.items())
    return "{\n" + ",\n".join(lines) + "\n}\n"


def _stored(encoding: Encoding | None) -> dict[str, object] | None:
    if encoding is None:
        return None
    return {
        "columns": list(encoding.columns),
        "has_header": encoding.has_header,
        "categories": encoding.categories,
        "means": None if encoding.means is None else encoding.means.tolist(),
    }


def read_model(path: str) -> tuple[Problem, LinearModel]:
    """The problem that a model was trained on, and the model."""
    with closing(Source(path)) as source:
        source.as_utf8(None)
        document = read_document(source)
    version = document.get("format_version") if isinstance(document, dict) else None
    if type(version) is not int or version < 1:
        raise UserError("this is not a model file. `svmloss train --save` writes one.", path)
    if version > FORMAT_VERSION:
        problem = f"the model has format version {version}, newer than this program's"
        raise UserError(f"{problem} {FORMAT_VERSION}. Upgrade svmloss.", path)
    try:
        return _parse(document)
    except _DamagedError as error:
        raise UserError(
            f"the model is damaged: {quote(str(error))} is missing or wrong.", path
        ) from None


class _DamagedError(Exception):
    """Holds the key at fault."""


def _parse(document: dict[str, Any]) -> tuple[Problem, LinearModel]:
    classes, version = _names(document, "classes"), document["format_version"]
    binary = version >= BINARY_FORMAT and _choice(document, "binary", (False, True))
    weights = _numbers(document, "weights", (1 if binary else len(classes), -1))
    count, width = len(classes), weights.shape[1]
    if count < 2 or (binary and count > 2):
        raise _DamagedError("classes")
    features = None if _get(document, "features") is None else _names(document, "features")
    if features is not None and len(features) != width:
        raise _DamagedError("features")
    scaling = None
    if (stored := _get(document, "scaling")) is not None:
        scaling = Scaling(_numbers(stored, "mean", (width,)), _numbers(stored, "scale", (width,)))
        if (scaling.scale <= 0).any():
            raise _DamagedError("scale")
    model = LinearModel(weights, _numbers(document, "bias", (len(weights),)), features, scaling)
    if version >= ENCODING_FORMAT and (stored := _get(document, "encoding")) is not None:
        model = model._replace(encoding=_encoding(stored, model))

    stored = _get(document, "settings")
    settings = {name: _setting(stored, o, count) for name, o in _options_in(version).items()}
    return Problem(classes, Settings(**settings), binary, model, weights), model


def _encoding(stored: object, model: LinearModel) -> Encoding:
    columns, listed = _names(stored, "columns"), _get(stored, "categories")
    if not isinstance(listed, dict) or not set(listed) <= set(columns):
        raise _DamagedError("categories")
    categories: dict[str, Sequence[str]] = {column: _names(listed, column) for column in listed}
    numbers = len(columns) - len(categories)
    means = None if _get(stored, "means") is None else _numbers(stored, "means", (numbers,))
    encoding = Encoding(columns, categories, means, _choice(stored, "has_header", (False, True)))
    is_named_alike = model.feature_names in (None, encoding.feature_names)
    if encoding.width != model.weights.shape[1] or not is_named_alike:
        raise _DamagedError("encoding")
    return encoding


def _setting(stored: object, option: LossOption, classes: int) -> Any:
    key, value = option.key, _get(stored, option.key)
    match option.kind:
        case ValueKind.NUMBER:
            return float(_numbers(stored, key, ()))
        case ValueKind.AMOUNT:
            return float(_numbers(stored, key, (), least=0))
        case ValueKind.SWITCH:
            return _choice(stored, key, (False, True))
        case ValueKind.CHOICE:
            return _choice(stored, key, list(option.choices))
        case ValueKind.PER_CLASS:
            return None if value is None else _numbers(stored, key, (classes,), least=0)
        case ValueKind.PER_PAIR:
            return None if value is None else _numbers(stored, key, (classes, classes), least=0)
        case ValueKind.COLUMN:
            if not isinstance(value, str | None):
                raise _DamagedError(key)
            return value


def _get(holder: object, key: str) -> Any:
    if not isinstance(holder, dict) or key not in holder:
        raise _DamagedError(key)
    return holder[key]


def _names(holder: object, key: str) -> list[str]:
    names = _get(holder, key)
    if not isinstance(names, list) or not all(isinstance(name, str) and name for name in names):
        raise _DamagedError(key)
    if len(set(names)) < len(names):
        raise _DamagedError(key)
    return names


def _choice(holder: object, key: str, choices: Sequence[object]) -> Any:
    value = _get(holder, key)
    if value not in choices or type(value) is not type(choices[0]):
        raise _DamagedError(key)
    return value


def _numbers(holder: object, key: str, shape: tuple[int, ...], least: float = -np.inf) -> Matrix:
    """An array of this shape, where -1 stands for any length."""
    try:
        cells = np.array(_get(holder, key), dtype=object)
        values = cells.astype(np.float64)
    except (ValueError, TypeError, OverflowError):
        raise _DamagedError(key) from None
    fits = values.ndim == len(shape) and all(
        wanted in (-1, size) and size for wanted, size in zip(shape, values.shape, strict=True)
    )
    are_numbers = set(map(type, cells.flat)) <= {int, float}
    if not fits or not are_numbers or not (np.isfinite(values) & (values >= least)).all():
        raise _DamagedError(key)
    return values
