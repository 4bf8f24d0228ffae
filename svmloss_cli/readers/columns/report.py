"""Telling the user what each column was used for."""

from svmloss_cli.errors import listing, quote
from svmloss_cli.readers.cells import is_word
from svmloss_cli.readers.columns.categorical import advice_on_text
from svmloss_cli.readers.columns.lookup import chosen_columns
from svmloss_cli.readers.columns.roles import Roles
from svmloss_cli.readers.options import Reading
from svmloss_cli.readers.table import Table


def skipped_columns(table: Table, roles: Roles) -> list[int]:
    """Those that have no role, apart from empty ones without a name."""
    used = {*roles.values, roles.label, roles.id, roles.sample_weight, *roles.carried.values()}
    return [
        c
        for c, name in enumerate(table.names)
        if c not in used and (name != "" or not table.is_blank(c))
    ]


def note_choices(table: Table, roles: Roles, reading: Reading) -> None:
    """Notes on the choices that were made for the user, and that could be wrong."""
    asked = chosen_columns(table, reading.options.skip_columns, "--skip-columns")
    if skipped := [
        quote(name) if (name := table.names[c]) else table.title(c)
        for c in skipped_columns(table, roles)
        if c not in asked
    ]:
        is_by_model = reading.model_features and not reading.options.score_columns
        why = (
            "The model has no weights for those features."
            if table.declared.is_sparse and is_by_model
            else "--score-columns chooses the columns."
        )
        advice = advice_on_text(table, reading, skipped_columns(table, roles))
        reading.notes.note(f"{table.source}: skipped {listing(skipped)}. {why}{advice}")
    for column in set(roles.carried.values()) - {*roles.values, roles.sample_weight}:
        if table.has_fractions(column):
            reading.notes.note(
                f"{table.source}: {table.title(column)} is not among the {reading.purpose.noun}, "
                "since --by or --show names it. --score-columns can make it both."
            )
    if roles.id is None or reading.options.id_column or table.list_columns or table.marked("index"):
        return
    cells = list(table.sample(roles.id))
    all_whole = not any(map(table.has_fractions, roles.values))
    if not any(map(is_word, cells)) and (all_whole or any("." in cell for cell in cells)):
        advice = f"If it holds {reading.purpose.noun}, name it in --score-columns."
        reading.notes.note(f"{table.source}: took {table.title(roles.id)} as the id. {advice}")


def column_fields(table: Table, roles: Roles) -> dict[str, object] | None:
    """The JSON key `columns`; None for a table without names. A list counts as one column."""

    def name(column: int) -> str:
        is_entry = column in table.list_columns and table.names[column] is None
        return table.list_name or "" if is_entry else table.name_or_number(column)

    if not table.list_name and not any(table.names[column] for column in roles.values):
        return None
    return {
        "label": None if roles.label is None else name(roles.label),
        "id": None if roles.id is None else name(roles.id),
        "scores": list(dict.fromkeys(map(name, roles.values))),
        "skipped": list(dict.fromkeys(map(name, skipped_columns(table, roles)))),
    }
