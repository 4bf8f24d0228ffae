"""A command's input: loaded, followed by a progress bar, and described in its JSON."""

from svmloss_cli.cli.output import Output
from svmloss_cli.cli.progress import with_progress
from svmloss_cli.load.options import Request
from svmloss_cli.load.scores import Loaded, load
from svmloss_cli.readers.columns.roles import column_fields
from svmloss_cli.readers.dataset.stream import Stream


def open_input(
    request: Request, output: Output, shows_progress: bool = True, **how: bool
) -> Loaded:
    """`how` goes to `load`."""
    loaded = load(request, **how)
    loaded = loaded._replace(
        batches=with_progress(loaded, shows_progress and not request.inputs.quiet)
    )
    return loaded.for_people() if output.is_for_people else loaded


def reading_fields(stream: Stream) -> dict[str, object]:
    """The JSON keys that say how the input was read. They are complete once all of it has been."""
    return {
        "ignored": stream.tally.left_out,
        "columns": column_fields(*stream.dataset.first),
        "warnings": stream.dataset.reading.notes.warnings,
        "suggestions": stream.dataset.reading.notes.suggestions,
    }
