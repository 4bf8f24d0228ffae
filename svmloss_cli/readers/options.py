"""What the user said about the input."""

from typing import Literal, NamedTuple

from svmloss_cli.errors import UserError

LAYOUTS = ("classes-by-features", "features-by-classes")


class InputOptions(NamedTuple):
    files: tuple[str, ...] = ()
    scores: tuple[str, ...] = ()
    labels: tuple[str, ...] = ()
    labels_file: str | None = None
    classes: tuple[str, ...] | None = None
    label_base: int | None = None
    label_column: str | None = None
    id_column: str | None = None
    score_columns: tuple[str, ...] | None = None
    sample_weight_column: str | None = None
    transpose: bool = False
    encoding: str | None = None
    delimiter: str | None = None
    decimal_comma: bool = False
    header: bool | None = None
    skip_lines: int | None = None

    holds: Literal["scores", "features", "labels", "matrix"] = "scores"
    usual_weight_column: str | None = None
    """The sample weights that a model was trained with, to use if they are there."""
    numbered_header: bool | None = None
    """Whether a first row of 0, 1, 2… is a header, where `header` is left open."""

    def for_side_file(
        self, holds: Literal["labels", "matrix"], numbered_header: bool | None = None
    ) -> "InputOptions":
        """The options for a file beside the main input, whose layout is its own."""
        side = InputOptions(
            holds=holds,
            encoding=self.encoding,
            decimal_comma=self.decimal_comma,
            numbered_header=self.header if numbered_header is None else numbered_header,
        )
        if holds == "labels":
            return side._replace(label_column=self.label_column, id_column=self.id_column)
        return side

    def refuse_text_options(self, source: str) -> None:
        for flag, value in (("--delimiter", self.delimiter), ("--skip-lines", self.skip_lines)):
            if value is not None:
                raise UserError(f"{flag} applies only to a text table.", source)

    def refuse_transpose(self, source: str) -> None:
        if self.transpose:
            raise UserError("--transpose does not apply to records: each is an example.", source)
