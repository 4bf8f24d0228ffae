"""The help of a command: complete for `--help`, and short for `-h`."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import click

MOST_SHORT_LINES = 30
_WHOLE = "\u2011"  # stands in for a hyphen, at which Click would break a line inside a word


class Help(NamedTuple):
    description: str
    sections: Sequence[tuple[str, Sequence[click.Option]]]
    """The title of each section, and its options with the most common first."""
    examples: Sequence[str]

    def complete(self, ctx: click.Context) -> str:
        return self._text(ctx, self.description, self.sections)

    def short(self, ctx: click.Context) -> str:
        """The first two paragraphs and the examples, with as many options as there is room for."""
        description = "\n\n".join(self.description.split("\n\n")[:2])
        every = [option for _, options in self.sections for option in options]

        def text(chosen: Collection[click.Option]) -> str:
            title = f"Common options (`{ctx.command_path} --help` lists all)"
            return self._text(ctx, description, [(title, [o for o in every if o in chosen])])

        chosen: list[click.Option] = []
        for option in self._most_common_first():
            if len(text([*chosen, option]).splitlines()) > MOST_SHORT_LINES:
                break
            chosen.append(option)
        return text(chosen)

    def _most_common_first(self) -> list[click.Option]:
        """The options: -f, -o and those in the examples; then each section's first, and so on."""
        shown = ["-f", "-o", *(word for example in self.examples for word in example.split())]
        ranks = {
            option: (min(map([*shown, *option.opts].index, option.opts)), place)
            for _, options in self.sections
            for place, option in enumerate(options)
        }
        return sorted(ranks, key=ranks.__getitem__)

    def _text(
        self,
        ctx: click.Context,
        description: str,
        sections: Sequence[tuple[str, Sequence[click.Option]]],
    ) -> str:
        formatter = ctx.make_formatter()
        ctx.command.format_usage(ctx, formatter)
        formatter.write_paragraph()
        with formatter.indentation():
            formatter.write_text(description.replace("-", _WHOLE))
        for title, options in sections:
            if rows := [row for option in options if (row := option.get_help_record(ctx))]:
                with formatter.section(title):
                    whole = [(names, text.replace("-", _WHOLE)) for names, text in rows]
                    formatter.write_dl(whole, col_max=26)
        self.write_examples(formatter)
        return formatter.getvalue().replace(_WHOLE, "-").rstrip("\n")

    def write_examples(self, formatter: click.HelpFormatter) -> None:
        with formatter.section("Examples"):
            formatter.write("".join(f"  {example}\n" for example in self.examples))
