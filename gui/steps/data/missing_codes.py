"""The option that declares a column's missing codes."""

from logitcheck.gui.widgets.controls import Option


def missing_codes(column: str) -> Option:
    help = "Values that mean “not known”, with commas between them."
    return Option(("data", "missing", column), "Missing codes", help, hint="Such as 999, -99")
