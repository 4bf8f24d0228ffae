"""The column names that mean something."""

import re
from functools import cache

from svmloss_cli.readers.cells import spelling_key

LABEL = (
    "label", "labels", "y_true", "true_label", "true_class", "truth", "target", "actual", "obs",
    "class", "y", "ground_truth", "groundtruth", "gt", "gold", "label_id", "label_ids",
)  # fmt: skip
ALSO_CLASSES = ("y", "target", "actual", "truth", "class", "obs")  # label names that may be labels
ALSO_DATA = ("y", "gt", "gold")  # and those that may be scores or features
ID = ("id", "ids", "*_id", "idx", "index", "name", "image", "example", "file", "rownames", "#", "")
ROW_NUMBER = ("i", "n", "no", "nr", "number", "point", "row", "case", "sample", "instance")
SAMPLE_WEIGHT = ("sample_weight", "sample_weights")
BIAS = ("bias", "intercept", "(intercept)")
CATCH_ALL_CLASSES = (
    "other", "others", "o", "bg", "background", "none", "unknown", "rest", "normal",
)  # fmt: skip
ATTENTION_MASK = "attention_mask"  # which is 0 for the padding of a text
PADDING_LABEL = "-100"  # which PyTorch's cross-entropy leaves out
_TOTALS = ("total", "totals", "grand total", "sum", "average", "mean")

# No scores or features. The first are skipped only if they hold no fractions.
SKIPPED_IF_WHOLE = (
    "pred", "predicted", "prediction", "predictions", "y_pred", "predicted_label", "fold", "split",
    "correct",
)  # fmt: skip
NO_SCORES_IF_WHOLE = (
    "predict", "response", "pred_class", "pred_label", "predicted_class", "prediction_label",
    "row_ids", "repeat", "sample",
)  # fmt: skip
REMARK_COLUMNS = ("loss", "confidence")  # which may also be classes
ALWAYS_SKIPPED = ("epoch", *REMARK_COLUMNS)
HAVE_A_ROLE = frozenset(LABEL + ID + SKIPPED_IF_WHOLE) - set(ALSO_DATA)

# What the words in a name say about the numbers.
SIGNED_WORDS = frozenset(("logit", "logits", "decision"))
RAW_WORDS = SIGNED_WORDS | {"score", "scores"}
PROBABILITY_WORDS = frozenset((
    "p", "pr", "prob", "probs", "proba", "probability", "probabilities", "sigmoid", "conf",
    "confidence",
))  # fmt: skip
LOWER_WORDS = frozenset(("dist", "dists", "distance", "distances", "nll", "cost", "energy", "loss"))
SCORE_WORDS = RAW_WORDS | PROBABILITY_WORDS | (LOWER_WORDS - {"loss", "cost", "energy"}) | {
    "s", "class", "pred", "prediction", "output", "distribution", "logp", "logprob",
}  # fmt: skip
_REMARKS = (
    "loss", "losses", "hinge", "margin", "confidence", "weight", "weights", "entropy", "max", "min",
    "mean", "average", "std", "sum", "total", "scale", "threshold", "temperature",
)  # fmt: skip

_PREDICTION = r"(.*_)?(pred|predict(ed|ion)?|response|guess|argmax|y?hat|top_?\d)s?(_.*)?"

_TRUTH = r"(.*_)?(y?true|truth|actuals?|gold|gt|observed|reference)(_.*)?"
_LABEL = r"(.*_)?(labels?|targets?|class|outcome)(_.*)?|y_?(test|val|valid|train)"
_EXAMPLE_WORD = "image|img|pic|picture|photo|sample|example|ex|x|point|input|instance|observation"
_AS_THEY_ARE = frozenset(LABEL + ID)
_NEW_WORD, _BETWEEN_WORDS = re.compile(r"(?<=[a-z])(?=[A-Z])"), re.compile(r"[\s_.:-]+")
_START = re.compile(r"\W?[^\W\d_]*(?:[\W_]|(?=\d))")
_UNNAMED = re.compile(r"unnamed_\d+|index_level_\d+")
_EXAMPLE = r"(.+?)\s*[(\[\uff08]\s*(\w[\w ]*?)\s*[=:]\s*(.+?)\s*[)\]\uff09]"


@cache  # each name is asked about many times, and there may be a million
def role_key(name: str) -> str:
    """A column's name as the lists above spell it: "True Label" is `true_label`."""
    folded = name.casefold()
    if (folded == name and name.isalnum()) or folded in _AS_THEY_ARE:
        return folded
    words = name if folded == name else _NEW_WORD.sub("_", name).casefold()
    key = _BETWEEN_WORDS.sub("_", words).strip("_")
    if key in LABEL:
        return key
    return "" if _UNNAMED.fullmatch(key) else "*_id" if key.endswith("_id") else key


def is_label_name(name: str) -> bool:
    """Whether labels are usually called so."""
    return role_key(name) in LABEL


def is_prediction_name(name: str) -> bool:
    """Whether a column of this name holds what a model predicted."""
    return bool(re.fullmatch(_PREDICTION, role_key(name)))


def says_truth(name: str) -> bool:
    """Whether a word of this name, such as `actual`, sets it apart from a prediction."""
    return bool(re.fullmatch(_TRUTH, role_key(name))) and not is_prediction_name(name)


def says_label(name: str) -> bool:
    """Whether a word of this name says that the column holds the labels."""
    has_word = is_label_name(name) or says_truth(name) or re.fullmatch(_LABEL, role_key(name))
    return bool(has_word) and not is_prediction_name(name)


def has_another_role(name: str) -> bool:
    """Whether a column of this name is known to hold something else than the labels."""
    return is_prediction_name(name) or role_key(name) in ID + SKIPPED_IF_WHOLE + ALWAYS_SKIPPED + (
        "repeat",
    )


def words_of(name: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", _NEW_WORD.sub("_", name).casefold())


def has_word(name: str, words: frozenset[str]) -> bool:
    return not words.isdisjoint(words_of(name))


def says_log_probability(name: str) -> bool:
    return bool(re.search(r"\b(log|ln) ?(p|prob\w*|lik\w*)\b", " ".join(words_of(name))))


def is_remark(name: str) -> bool:
    """Whether a name, such as `loss` or `score_margin`, is that of something else than a class."""
    words = words_of(name)
    return words[-2:] == ["l", "i"] or (bool(words) and words[-1] in _REMARKS)


def is_example_name(name: str) -> bool:
    """Whether a name is like `Image 1`."""
    return bool(re.fullmatch(rf"(.*_)?({_EXAMPLE_WORD})[\W_]*\d+\W*", role_key(name)))


def start_of(name: str) -> str:
    """What a family of names may share: `logit_` in `logit_cat`, `s` in `s1`, nothing in `cat`."""
    return start[0] if (start := _START.match(name)) else ""


def is_total(row_name: str) -> bool:
    """Whether a row of this name adds up the others."""
    return spelling_key(row_name) in _TOTALS


def labelled_example(name: str) -> tuple[str, str] | None:
    """The id and the label in a header like `image1(class=cat)`."""
    match = re.fullmatch(_EXAMPLE, name) if len(name) < 200 and not name[-1:].isalnum() else None
    return (match[1], match[3]) if match and is_label_name(match[2]) else None
