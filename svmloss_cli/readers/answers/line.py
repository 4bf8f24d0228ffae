"""A user's own w and b, as in `0.4,0.8,-2.2`, `w = (2/5, 4/5), b = -11/5` or `2x1 + 4x2 = 11`."""

import ast
import re
import unicodedata
from collections.abc import Sequence
from fractions import Fraction

from svmloss_cli.core.judging.guess import MOST_DIGITS
from svmloss_cli.core.solving.attempt import TypedEquation, TypedNumber
from svmloss_cli.messages import UserError, counted, quote
from svmloss_cli.readers.cells import is_number
from svmloss_cli.readers.layouts.exact import exact_decimal, exact_number
from svmloss_cli.readers.layouts.typed import fraction_parts, is_written_fraction

_DECORATION = r"\\left|\\right|\^\{?(T|\\top)\}?|[\[\]()$ᵀ]|\band\b|\.\s*$"
_NAME = r"[wW](?:_?\{?\d+\}?)?|[bB]"
_EQUALS = "[=≈:]"
_NAMING = rf"\b((?:{_NAME})(?:\s*,\s*(?:{_NAME}))*)\s*{_EQUALS}"
_REMARK = r"(?<![\w.])\d(.*[\s,;][^\W\d]\w*\s*$|[\d.,/]*[\s,;(]+(?!x\b|max)[^\W\d])"  # number, word
_AT_EVERY_COMMA, _AT_SPACED_COMMAS = r"[\s,;]+", r",?[\s;]+"
_ZERO = TypedNumber(Fraction(0))


def typed_line(
    text: str,
    feature_count: int,
    has_bias: bool = True,
    decimal_comma: bool = False,
    features: Sequence[str] | None = None,
) -> list[TypedNumber]:
    """w and then b. Commas are decimal marks if only that gives the right count of numbers."""
    wanted = [f"w{n + 1}" for n in range(feature_count)] + ["b"] * has_bias
    how = f"give {counted(len(wanted), 'number')}, as {','.join(wanted)}."
    names, values = _names_and_values(text, feature_count)
    splits = [_words(values, _AT_EVERY_COMMA), _words(values, _AT_SPACED_COMMAS)]
    if not all(is_number(word) or is_written_fraction(word) for word in splits[0]):
        if equation := _equation(text, features or (), feature_count):
            return equation
        in_words = " + ".join(f"{n + 1}x{n}" for n in range(1, min(feature_count, 2) + 1))
        raise UserError(
            f"{how} {quote(text)} is not a list of numbers, nor an equation like {in_words} = 1."
        )
    if decimal_comma and len(splits[1]) > 1:
        del splits[0]
    fitting = (words for words in splits if len(wanted) <= len(words) <= feature_count + 1)
    if (words := next(fitting, None)) is None:
        raise UserError(f"{how} {quote(text)} has {len(splits[0])}.")
    if names:
        words = _in_order(words, names, text)
    numbers = list(map(_with_its_rounding, words))
    return numbers if len(numbers) > feature_count else [*numbers, _ZERO]


def _names_and_values(text: str, feature_count: int) -> tuple[list[str], str]:
    """Each number's name, if it has one. Of `b = -11/5 = -2.2`, the last value counts."""
    bare = re.sub(r" */ *", "/", re.sub(_DECORATION, " ", text))
    bare = re.sub(r"(?<![\d}])([-−+]) +", r"\1", bare)
    unnamed, *parts = re.split(_NAMING, bare)
    named = re.findall(_NAME, " ".join(parts[::2]).lower())
    values = (end_of_chain(re.split(_EQUALS, part), text) for part in parts[1::2])
    weights = [f"w{n + 1}" for n in range(feature_count)]
    names = [own for name in named for own in (weights if name == "w" else [name])]
    return [] if named == ["w"] else names, " ".join([unnamed, *values])


def end_of_chain(parts: Sequence[str], text: str) -> str:
    """The last of some equal things, as in `L = 13/4 = 3.25`, but not in `3.25 with Δ = 1`."""
    if any(re.search(_REMARK, part) for part in parts[:-1]):
        raise UserError(f"{quote(text)} has a remark, or several results. Give only the answer.")
    return parts[-1]


def _words(values: str, separator: str) -> list[str]:
    return list(filter(None, re.split(separator, values.strip(" ,;"))))


def _in_order(words: Sequence[str], names: Sequence[str], text: str) -> list[str]:
    """Where there is no b, w0 is the bias, as in some books."""
    places = [int(re.sub(r"\D", "", name) or -1) for name in names]
    if not len(set(places)) == len(places) == len(words):
        raise UserError(f"in {quote(text)}, give every number a name of its own, or none.")
    bias = -1 if "b" in names else 0
    pairs = sorted(zip(places, words, strict=True), key=lambda pair: (pair[0] == bias, pair[0]))
    return [word for _, word in pairs]


def _with_its_rounding(text: str) -> TypedNumber:
    """A whole number or a fraction is meant exactly. A decimal is rounded at its last digit."""
    value = exact_number(text)
    if fraction_parts(text) or not re.search(r"[.,]\d|[eE]-", text):
        return TypedNumber(value)
    digits = exact_decimal(text)
    last_digit = max(int(digits.as_tuple().exponent), digits.adjusted() - MOST_DIGITS + 1)
    return TypedNumber(value, Fraction(10) ** last_digit / 2)


_NUMBER = r"(?:\d+(?:[.,]\d+)?|\.\d+)(?:[eE][-+]?\d+)?"
_SPELLINGS = {
    r"\\[dt]?frac\s*\{([^{}]*)\}\s*\{([^{}]*)\}": r"((\1)/(\2))",
    r"\\left|\\right|\$|\.\s*$": "",
    r"\\cdot|\\times|[·⋅×]": "*",
    "[−–]": "-",
    "\u2044": "/",
}

Sum = dict[int | None, TypedNumber]
"""The factor of each feature, by its index, and the constant under None."""


def _equation(text: str, features: Sequence[str], count: int) -> TypedEquation | None:
    """w and b; None unless the text is a linear equation. With no right side, that is 0."""
    variables = _variables(features, count)
    names = "|".join(map(re.escape, sorted(variables, key=len, reverse=True)))
    leaves: list[Sum] = []

    def as_python(part: str) -> str:
        """Names and numbers become indexes into `leaves`, and Python's parser does the rest."""
        words = re.findall(rf"(?:{names})(?!\w)|{_NUMBER}|\S", _in_plain_signs(part))
        code = ""
        for word in words:
            is_factor = word in variables or word == "("
            code += "*" if is_factor and re.search(r"[\d)] $", code) else ""
            if word in variables:
                leaves.append({variables[word]: TypedNumber(Fraction(1))})
            elif re.fullmatch(_NUMBER, word):
                leaves.append({None: _with_its_rounding(word)})
            elif word not in "+-*/()":
                raise ValueError(word)
            code += f"{word if word in '+-*/()' else len(leaves) - 1} "
        return code

    try:
        left, *rights = (
            _evaluated(ast.parse(as_python(side), mode="eval").body, leaves)
            for side in re.split(r"=|≈|\\approx", text)
        )
    except (ValueError, SyntaxError, ZeroDivisionError, RecursionError, MemoryError):
        return None
    if len(rights) > 1 and any(list(side) != [None] for side in rights):
        return None  # only one number may be written in several ways, as in x1 = 3/2 = 1.5
    whole = _plus(left, rights[-1] if rights else {}, -1)
    numbers = TypedEquation(whole.get(key, _ZERO) for key in (*range(count), None))
    fit_floats = all(1e-100 < abs(value) < 1e100 for value, _ in numbers if value)
    is_line = any(value for value, _ in numbers[:-1]) and len(left) + len(rights) > 1
    return numbers if is_line and fit_floats else None


def _variables(features: Sequence[str], count: int) -> dict[str, int]:
    """Each way to write a feature. Its number stands for it only if no name could be mistaken."""
    own = {name: n for n, name in enumerate(features) if name.isidentifier()}
    own |= {f"[{name}]": n for n, name in enumerate(features)}
    forms = ("{}{}", "{}_{}", "{}_{{{}}}")
    usual = {form.format(x, n + 1): n for n in range(count) for x in "xX" for form in forms}
    usual |= {letter: n for n, letter in enumerate("xyz"[:count] if count <= 3 else "")}
    is_clear = all(usual.get(name, n) == n for name, n in own.items())
    return (usual if is_clear else {}) | own


def _in_plain_signs(text: str) -> str:
    """The text with plain signs and digits, except in the names, which are the user's own."""
    parts = re.split(r"(\[[^\[\]]*\])", text)
    for index in range(0, len(parts), 2):
        part = re.sub("[₀-₉]", lambda digit: unicodedata.normalize("NFKC", digit[0]), parts[index])
        for pattern, plain in _SPELLINGS.items():
            part = re.sub(pattern, plain, part)
        parts[index] = part
    return "".join(parts)


def _evaluated(node: ast.expr, leaves: Sequence[Sum]) -> Sum:
    match node:
        case ast.Constant(int(index)):
            return leaves[index]
        case ast.UnaryOp(sign, operand):
            return _plus({}, _evaluated(operand, leaves), -1 if isinstance(sign, ast.USub) else 1)
        case ast.BinOp(first, operator, second):
            left, right = _evaluated(first, leaves), _evaluated(second, leaves)
            match operator, list(left), list(right):
                case ast.Add() | ast.Sub(), _, _:
                    return _plus(left, right, -1 if isinstance(operator, ast.Sub) else 1)
                case ast.Mult(), [None], _:
                    return _times(right, left[None])
                case ast.Mult(), _, [None]:
                    return _times(left, right[None])
                case ast.Div(), _, [None]:
                    return _times(left, TypedNumber(1 / right[None].value))
    raise ValueError("it is not linear")


def _plus(left: Sum, right: Sum, sign: int) -> Sum:
    pairs = {key: (left.get(key, _ZERO), right.get(key, _ZERO)) for key in left | right}
    return {
        key: TypedNumber(a.value + sign * b.value, max(a.rounding, b.rounding))
        for key, (a, b) in pairs.items()
    }


def _times(terms: Sum, factor: TypedNumber) -> Sum:
    return {
        key: TypedNumber(
            value * factor.value, max(rounding * abs(factor.value), abs(value) * factor.rounding)
        )
        for key, (value, rounding) in terms.items()
    }
