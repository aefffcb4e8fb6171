"""Every key of a Study can be set by pointing and clicking."""

from functools import reduce

import pandas as pd
from msgspec import inspect
from PySide6.QtWidgets import QPlainTextEdit

from logitcheck.analysis.study.choices import Study


def every_key(kind, path=()):
    """With * for the name of a column."""
    for each in getattr(kind, "types", [kind]):
        if isinstance(each, inspect.StructType):
            return {key for field in each.fields for key in every_key(field.type, (*path, field.name))}
        if isinstance(each, inspect.DictType) and isinstance(each.value_type, inspect.StructType):
            return every_key(each.value_type, (*path, "*"))
    return {path}


def values(study, key):
    def step(found, name):
        if name == "*":
            return [value for each in found for value in each.values()]
        return [getattr(each, name) for each in found if each is not None]

    return reduce(step, key, [study])


def default(study, key):
    return [getattr(type(owner)(), key[-1]) for owner in values(study, key[:-1]) if owner is not None]


def work(user, *steps):
    """Each is a button or tick, or a box with what to choose or type in it."""
    for step in steps:
        user.unfold()
        if isinstance(step, str):
            user.click(step)
        else:
            (user.choose if hasattr(user.find(step[0]), "findText") else user.type)(*step)


def read_as_text(user):
    """An option is stored only once it differs from the proposal, so each goes there and back."""
    work(user, ("Text encoding", "Western European (Windows-1252)"), ("Names in row", "2"))
    work(user, ("Names in row", "1"), ("Decimal mark", "Comma (1,5)"), ("Decimal mark", "Point (1.5)"))
    work(user, ("Separator", "Bar"), ("Separator", "Comma"))


def choose_rows_and_links(user, second, book):
    read_as_text(user)
    work(user, ("Column with missing codes", "age"), ("Missing codes", "999"), ("Leave out rows", "5"))
    work(user, ("Column of the condition", "age"), ("Rule", "is above"), ("Value", "20"))
    for path in (second, book):
        user.give(path, "Link a second file…")
        read_as_text(user) if path == second else work(user, ("Sheet or table", "B"))
        work(user, ("Key in your data", "id"), ("Key in the second file", "code"), "Link the files", "Unlink")


def test_every_key_is_set_by_a_control(user, cohort):
    document, seen = user.window.document, []
    document.changed.connect(lambda: seen.append(document.study))
    codes = cohort[["id", "region"]].set_axis(["code", "grade"], axis=1)
    first, second, book = user.save(cohort), user.save(codes, "second.csv"), user.folder / "book.xlsx"
    with pd.ExcelWriter(book) as writer:
        for sheet in "AB":
            codes.to_excel(writer, sheet_name=sheet, index=False)
    labelled = user.folder / "labelled.dta"
    cohort.astype({"stage": "category"}).to_stata(labelled, write_index=False)

    user.open(book)
    work(user, ("Sheet or table", "B"))
    user.open(labelled)
    user.go("Variables")
    user.select("Columns", "stage")
    work(user, ("Treat as", "Number (its codes)"), ("Treat as", "Categories"))
    user.open(first)
    choose_rows_and_links(user, second, book)

    user.go("Variables")
    work(user, ("Outcome", "visits"), ("Out of (trials)", "years"), ("Frequency", "region"))
    work(user, "Each row’s trials belong together")
    work(user, ("It records", "A count or rate (Poisson)"), ("Exposure", "years"), ("Subject ID", "id"))
    work(user, "The outcome is already a rate, not a count", ("The rate is per", "100"))
    work(user, ("It records", "Yes or no (logistic)"), ("Outcome", "status"), ("The event is", "Dead"))
    work(user, ("Frequency", "None"), ("Subject ID", "None"))
    work(user, ("Each row is a", "loan"), ("Acting on one is", "pricing"))
    user.type("Each row is a", "tree")
    work(user, "It is health research: list the TRIPOD+AI items")
    user.tick("region", "stage", "age")
    work(user, ("Estimation", "Always Firth's method"), ("Selection", "Remove weak predictors (backward)"))
    work(user, ("Remove if p >", "0.2"), "Never remove in selection", ("Shape", "Curve (spline, 3 knots)"))
    work(user, ("Effect per", "10"), "Use its logarithm", ("Name in report", "Age"), ("Unit", "years"))
    work(user, ("Treat as", "Two groups, cut at a value"))
    user.select("Columns", "region")
    work(user, ("Treat as", "Categories"), ("Reference", "2"))
    user.select("Levels", "3")
    user.answers += ["North", "Pair"]
    work(user, "Move the level up", "Merge or rename…")
    user.select("Predictors", "region", "stage")
    work(user, "Add their interaction", "Test them as a group…", "Test their added value")

    user.go("Run")
    user.answers.append(user.folder / "logo.png")
    work(user, "Choose an image…", "Stability", ("Seed", "2"), ("Paper", "US Letter"))
    work(user, *((name, "Words") for name in ("Title", "Author", "Organisation")))
    user.qtbot.keyClicks(user.find("Notes", QPlainTextEdit), "A note")
    work(user, *((name, "30") for name in ("Risk groups", "Repeats", "Draws", "Folds", "Rounds")))
    work(user, ("Site", "region"), ("Date", "years"), ("Subgroups by", "smoker"))
    work(user, *((name, "0.5") for name in ("Expected R²", "Fitting share", "Earlier share", "Thresholds")))
    work(user, ("Intervals", "Wald"), ("Grouping rule", "As in R"))
    work(user, "Adjust p-values for testing many terms (Holm)", "Add the Hosmer–Lemeshow test of both parts")

    user.give(book, "Validate on new data…")
    work(user, ("Sheet or table", "B"))
    user.give(first, "Choose another file…")
    choose_rows_and_links(user, second, book)
    work(user, ("status: Dead means", "Alive"), ("Column for age", "years"), "Close")

    user.go("Variables")
    work(user, ("Task", "Validate a model made elsewhere"))
    user.paste("Intercept -1\nweight 2\nsmoker = Now 2", "Paste the coefficients")
    work(user, ("Column for weight", "age"), ("smoker: Yes means", "Now"))
    work(user, "The table holds odds or rate ratios (the intercept stays a logarithm)")
    work(user, "A column of predictions", ("Predictions", "years"), ("Compare with", "age"))
    user.answers.append(user.folder / "a.model.json")
    work(user, "The predictions are percentages, from 0 to 100", "A model file", "Choose the model file…")

    telltale = cohort.assign(sign=cohort.age + 50 * (cohort.ill == "Yes"))
    work(user, ("Task", "Fit and check a model"))
    user.map(telltale[["ill", "smoker", "sign"]], predictors=["smoker", "sign"])
    user.run("discrimination")
    work(user, "It is known beforehand")

    keys = every_key(inspect.type_info(Study))
    assert len(keys) > 90
    assert {key for key in keys if all(values(it, key) == default(it, key) for it in seen)} == set()
