"""The model file that `train --save` writes and `--model` reads; see docs/training.md."""

import json
from collections.abc import Sequence
from contextlib import closing
from typing import Any, get_args

import numpy as np

from svmloss_cli.core.arrays import Matrix
from svmloss_cli.core.linear import LinearModel, Scaling
from svmloss_cli.core.problem import Problem
from svmloss_cli.core.settings import Formulation, Penalty, Reduction, Settings
from svmloss_cli.errors import UserError, quote
from svmloss_cli.readers.formats.json import read_document
from svmloss_cli.readers.source import Source

FORMAT_VERSION = 2  # which adds `binary`. Other models are written as 1, which any release opens.


def model_json(problem: Problem, model: LinearModel) -> str:
    """Floats are written in full, so the model reads back bit for bit."""
    scaling = model.scaling
    fields = {
        **({"format_version": 2, "binary": True} if problem.binary else {"format_version": 1}),
        "classes": list(problem.classes),
        "features": model.feature_names and list(model.feature_names),
        "settings": problem.settings_by_name(),
        "scaling": scaling and {"mean": scaling.mean.tolist(), "scale": scaling.scale.tolist()},
        "bias": model.bias.tolist(),
        "weights": model.weights.tolist(),
    }
    lines = (f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in fields.items())
    return "{\n" + ",\n".join(lines) + "\n}\n"


def read_model(path: str) -> tuple[Problem, LinearModel]:
    """The problem that a model was trained on, and the model."""
    with closing(Source(path)) as source:
        source.as_utf8(None)
        document = read_document(source)
    version = document.get("format_version") if isinstance(document, dict) else None
    if type(version) is not int or version < 1:
        raise UserError("this is not a model file. `svmloss train --save` writes one.", path)
    if version > FORMAT_VERSION:
        raise UserError(
            f"the model has format version {version}, newer than this program's "
            f"{FORMAT_VERSION}. Upgrade svmloss.",
            path,
        )
    try:
        return _parse(document)
    except _DamagedError as error:
        raise UserError(
            f"the model is damaged: {quote(str(error))} is missing or wrong.", path
        ) from None


class _DamagedError(Exception):
    """Holds the key at fault."""


def _parse(document: dict[str, Any]) -> tuple[Problem, LinearModel]:
    classes = _names(document, "classes")
    binary = document["format_version"] > 1 and _choice(document, "binary", (False, True))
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

    given = _get(document, "settings")

    def optional(key: str, shape: tuple[int, ...]) -> Matrix | None:
        return None if _get(given, key) is None else _numbers(given, key, shape, least=0)

    settings = Settings(
        margin=float(_numbers(given, "margin", ())),
        squared=_choice(given, "squared", (False, True)),
        formulation=_choice(given, "formulation", get_args(Formulation)),
        reduction=_choice(given, "reduction", get_args(Reduction)),
        reg=float(_numbers(given, "reg", (), least=0)),
        penalty=_choice(given, "penalty", get_args(Penalty)),
        class_costs=optional("class_costs", (count,)),
        cost_matrix=optional("cost_matrix", (count, count)),
        class_weights=optional("class_weights", (count,)),
    )
    if not isinstance(column := _get(given, "sample_weight_column"), str | None):
        raise _DamagedError("sample_weight_column")
    return Problem(classes, settings, binary, model, weights, column), model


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
