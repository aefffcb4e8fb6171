"""What each edit promises, and what no sequence of them may do."""

import random

import msgspec
import pytest

from logitcheck.analysis.study import edits
from logitcheck.analysis.study.choices import Condition, Existing, External, Link, Matching, Recoding, Study
from logitcheck.analysis.study.columns import ROLES, absent_columns, used_columns
from logitcheck.analysis.study.remedy import Remedy

COLUMNS = [f"column {letter}" for letter in "abcdefg"]
LEVELS = ["low", "middle", "high", "other"]
COLUMN_OPTIONS = ["cross_validation.site", "cross_validation.date", "subgroups.column"]


def one_of_each(draw: random.Random) -> list[edits.Edit]:
    """Every kind of edit, with arguments that take no account of the study."""
    column, level = draw.choice(COLUMNS), draw.choice(LEVELS)
    names = tuple(draw.sample(COLUMNS, draw.randint(2, 3)))
    condition, owner = (
        Condition(column=column, rule="is", value=(level,)),
        draw.choice(["existing", "external"]),
    )
    existing = Existing(predictions=names[0], compare=names[1], match=Matching(columns={"age": column}))
    return [
        edits.AddInteraction(names[:2]),
        edits.AddPredictors(names),
        edits.AssignRole(draw.choice(ROLES), draw.choice([column, column, None])),
        edits.ChooseTable("Sheet 2"),
        edits.ConfirmKnownBeforehand(column, draw.random() < 0.8),
        edits.CutInTwo(column, draw.choice([0.5, None])),
        edits.DeclareMissing(column, (999, "n/a")),
        edits.DevelopModel(),
        edits.ForgetColumns((column,)),
        edits.GroupPredictors(level, names),
        edits.KeepRows(condition),
        edits.LinkFile(Link(file="second.csv", key="id")),
        edits.MatchColumn(owner, "age", draw.choice([column, None])),
        edits.MatchLevel(owner, "age", level, "old"),
        edits.MergeLevels(column, {level: tuple(draw.sample(LEVELS, 2))}),
        edits.OmitRow(draw.randint(2, 9)),
        edits.OrderLevels(column, (level,)),
        edits.PinPredictor(column, draw.random() < 0.8),
        edits.RemoveCondition(condition),
        edits.RemoveInteraction(names[:2]),
        edits.RemoveNewData(),
        edits.RemovePredictors((column,)),
        edits.ReplaceExisting(existing),
        edits.ResetColumn(column),
        edits.SetAddedValue(names),
        edits.SetCoefficients({"z": 0.5, "a": -1.0}, draw.choice([-2.0, None])),
        edits.SetFamily(draw.choice(["logistic", "poisson"])),
        edits.SetKeys({"splits": {"repeats": 50}}),
        edits.SetOption(draw.choice(COLUMN_OPTIONS), column),
        edits.SetOption(("model", "reference", column), level),
        edits.SetRate(False),
        edits.SetSpline(column, draw.choice([3, 4, None])),
        edits.ShareConditions(),
        edits.TreatAs(column, draw.choice(["as_read", "categorical", "numeric"])),
        edits.UnlinkFile((column,)),
        edits.UseNewData(External(file="new.csv")),
        edits.UseProposedReading(),
        edits.ValidateModel(existing),
    ]


def offered_by(study: Study) -> list[edits.Edit]:
    """The choices that describe a role's column, which the window offers only while there is one."""
    offers = {
        "outcome": [edits.SetOption("model.event", "high")],
        "trials": [edits.SetOption("model.related_trials", True)],
        "exposure": [edits.SetRate(True), edits.SetOption("model.rate_per", 1000)],
    }
    return [edit for role, each in offers.items() if getattr(study.model, role) for edit in each]


def walk(seed: int):
    draw, study = random.Random(seed), Study()
    for _ in range(250):
        edit = draw.choice(one_of_each(draw) + offered_by(study))
        study = edit.apply(study)
        yield edit, study


def edited(*steps: edits.Edit, study: Study | None = None) -> Study:
    study = study or Study()
    for edit in steps:
        study = edit.apply(study)
    return study


def mentioned(study: Study) -> set[str]:
    """Found in the text, so by no list of keys. The new data have columns of their own."""
    text = msgspec.json.encode(msgspec.structs.replace(study, external=External())).decode()
    return {name for name in COLUMNS if name in text}


def test_every_edit_is_exported_and_tried_here():
    kinds = set(edits.Edit.__subclasses__())
    assert {type(edit) for edit in one_of_each(random.Random(0))} == kinds
    assert {getattr(edits, name) for name in edits.__all__} == kinds | {edits.Edit}
    assert [kind for kind in kinds if kind.__subclasses__()] == []


@pytest.mark.parametrize("seed", range(20))
def test_no_sequence_of_edits_leaves_a_choice_pointing_at_nothing(seed):
    for edit, study in walk(seed):
        model = study.model
        placed = [*model.predictors, *filter(None, (getattr(model, role) for role in ROLES))]
        assert len(placed) == len(set(placed)), edit
        terms = [*model.interactions, *model.groups.values(), model.splines, model.pinned, model.added_value]
        assert set().union(*terms) <= set(model.predictors), edit
        assert all(model.groups.values()) and set(model.categorical).isdisjoint(model.numeric), edit
        assert model.outcome or model.event is None, edit
        assert model.trials or not model.related_trials, edit
        assert model.exposure or (model.rate, model.rate_per) == (False, 1), edit
        assert Recoding() not in study.columns.values(), edit


@pytest.mark.parametrize("seed", range(8))
def test_the_used_columns_are_all_those_mentioned_and_each_can_be_forgotten(seed):
    for step, (_, study) in enumerate(walk(seed)):
        assert set(used_columns(study)) == mentioned(study)
        gone = COLUMNS[step % len(COLUMNS)]
        absent = absent_columns(study, set(COLUMNS) - {gone})
        assert set(absent) == mentioned(study) & {gone}
        assert gone not in mentioned(edits.ForgetColumns(tuple(absent)).apply(study))


@pytest.mark.parametrize("seed", range(8))
def test_a_remedy_does_the_same_once_it_has_been_stored(seed):
    *_, (_, study) = walk(seed)
    for edit in one_of_each(random.Random(seed)):
        stored = msgspec.json.decode(msgspec.json.encode(Remedy("Do it", edit)), type=Remedy)
        assert stored == Remedy("Do it", edit)
        assert stored.edit.apply(study) == edit.apply(study)


def test_forgetting_a_column_leaves_the_others_alone():
    def choices(name):
        return [
            edits.AddPredictors((name,)),
            edits.TreatAs(name, "categorical"),
            edits.OrderLevels(name, ("high",)),
            edits.DeclareMissing(name, (9,)),
            edits.KeepRows(Condition(column=name, rule=">", value=0)),
            edits.MatchColumn("existing", f"their {name}", name),
            edits.MatchLevel("existing", f"their {name}", "low", "high"),
        ]

    both = edited(edits.ValidateModel(), *choices("a"), *choices("b"))
    assert edits.ForgetColumns(("a",)).apply(both) == edited(edits.ValidateModel(), *choices("b"))


def test_the_event_and_the_reference_follow_their_level_through_merges():
    study = edited(
        edits.AssignRole("outcome", "stage"),
        edits.SetOption("model.event", "late"),
        edits.SetOption(("model", "reference", "stage"), "middle"),
        edits.MergeLevels("stage", {"later": ("middle", "late")}),
        edits.MergeLevels("stage", {"ill": ("later", "dead")}),
    )
    assert study.recoding("stage").merge == {"ill": ("middle", "late", "dead")}
    assert (study.model.event, study.model.reference) == ("ill", {"stage": "ill"})


@pytest.mark.parametrize(
    ("edit", "event"),
    [
        (edits.AssignRole("outcome", "z"), None),
        (edits.AssignRole("outcome", "y"), "1"),
        (edits.AssignRole("weights", "y"), None),
        (edits.AssignRole("trials", "n"), None),
        (edits.AssignRole("trials", None), "1"),
        (edits.SetFamily("poisson"), None),
        (edits.CutInTwo("y", 3), None),
        (edits.CutInTwo("x", 3), "1"),
        (edits.ResetColumn("y"), "1"),
    ],
)
def test_the_event_stays_only_while_it_is_a_level_of_the_outcome(edit, event):
    study = edited(edits.AssignRole("outcome", "y"), edits.SetOption("model.event", "1"), edit)
    assert study.model.event == event


def test_typed_coefficients_replace_the_old_ones_in_their_order():
    study = edited(
        edits.ValidateModel(),
        edits.SetCoefficients({"a": 1, "b": 2}, intercept=-3),
        edits.SetCoefficients({"c": 3, "a": 1}),
    )
    assert (list(study.existing.coefficients), study.existing.intercept) == (["c", "a"], -3)


@pytest.mark.parametrize("edit", [edits.SetOption("splits.repeats", 1), edits.CutInTwo("x", "many")])
def test_a_value_that_the_study_does_not_allow_is_refused(edit):
    with pytest.raises(msgspec.ValidationError):
        edit.apply(Study())
