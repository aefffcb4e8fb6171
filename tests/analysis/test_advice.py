"""Advice is given only where it would help this model."""

import numpy as np
import pandas as pd
import pytest
from studies import findings, prepared_for, results_for, simulated, study_of

from logitcheck.analysis.messages import checks
from logitcheck.analysis.messages.message import Message

COUNTS = {"family": "poisson", "outcome": "count", "exposure": "years"}


def with_gaps(**rows):
    frame = simulated().assign(y=np.arange(400) % 2, n=2)
    return frame.assign(**{name: frame[name].mask(frame.index.isin(each)) for name, each in rows.items()})


def checked(frame, kind, **keys):
    [finding] = [each for each in prepared_for(frame, study_of(**keys)).findings if each.kind == kind]
    return finding


@pytest.mark.parametrize(
    ("rows", "code", "verdict"),
    [
        (range(20), "lost_rows.few", "note"),
        (range(21), "lost_rows.some", "note"),
        (range(80), "lost_rows.some", "note"),
        (range(81), "lost_rows.many", "concern"),
        (range(1, 14, 2), "lost_rows.few", "note"),  # seven events in seven: p = 0.015
        (range(1, 20, 2), "lost_rows.unlike", "concern"),
    ],
)
def test_rows_left_out_are_a_concern_past_a_fifth_or_with_a_clearly_unlike_outcome(rows, code, verdict):
    finding = checked(with_gaps(x=rows), "rows_dropped")
    assert (finding.code, finding.verdict, finding.brief.question) == (code, verdict, "data")
    assert bool(finding.next_step) == bool(finding.remedy) == (code != "lost_rows.few")


def test_one_rare_event_among_a_few_rows_left_out_is_no_clear_difference():
    frame = with_gaps(x=range(5)).assign(y=lambda rows: 1 * (rows.index % 80 == 0))
    assert checked(frame, "rows_dropped").code == "lost_rows.few"


@pytest.mark.parametrize("keys", [COUNTS, {"trials": "n"}, {"weights": "n"}], ids=str)
def test_outcomes_of_every_shape_are_compared(keys):
    frame = with_gaps(x=range(40))
    assert checked(frame, "rows_dropped", **keys).code == "lost_rows.some"
    frame.loc[:39, ["y", "count"]] = 0
    finding = checked(frame, "rows_dropped", **keys)
    assert (finding.code, finding.values["theirs"]) == ("lost_rows.unlike", 0)


@pytest.mark.parametrize(
    ("gaps", "keys", "offer"),
    [
        ({"x": range(60), "z": range(50, 70)}, {}, (["x"], 50)),
        ({"x": range(60), "z": range(60)}, {}, (["x", "z"], 60)),
        ({"x": range(60), "z": range(60)}, {"predictors": ["x", "z"]}, None),
        ({"x": range(60), "y": range(50)}, {}, None),
        ({"x": range(20), "z": range(20, 40), "site": range(40, 60)}, {}, None),
        ({"x": range(60)}, {"added_value": ["x"]}, None),
    ],
)
def test_removal_is_offered_only_where_it_regains_the_rows_that_it_promises(gaps, keys, offer):
    frame, study = with_gaps(**gaps), study_of(**keys)
    finding = checked(frame, "rows_dropped", **keys)
    cure = finding.values["cure"]
    if not offer:
        assert (finding.remedy, cure["code"]) == (None, "lost_rows.fill")
        return
    assert (cure["columns"], cure["regained"]) == offer
    before, after = (
        prepared_for(frame, each).sample.used.sum() for each in (study, finding.remedy.edit.apply(study))
    )
    assert after - before == cure["regained"]


def with_levels(**outcomes):
    frame = simulated()
    rows = [(level, y) for level, each in outcomes.items() for y in each]
    frame.loc[: len(rows) - 1, ["site", "y"]] = rows
    return frame


@pytest.mark.parametrize(
    ("outcomes", "merged"),
    [
        ({"V": [0, 0, 1]}, None),
        ({"V": [0, 0, 0, 0, 1], "W": [0, 0, 0, 1, 1]}, None),
        ({"V": [0, 0, 1], "W": [0, 0, 0, 0, 1, 1]}, ("V", "W")),
    ],
)
def test_only_rare_levels_that_look_alike_are_offered_for_merging(outcomes, merged):
    finding = checked(with_levels(**outcomes), "rare_level")
    assert finding.verdict == "note"
    assert [level["level"] for level in finding.values["levels"]] == list(outcomes)
    assert (finding.remedy and next(iter(finding.remedy.edit.merges.values()))) == merged


def test_the_two_ends_of_a_scale_are_not_offered_for_merging():
    frame = with_levels(V=[0, 1], W=[0, 1])
    frame["site"] = frame.site.map({"V": 0, "A": 1, "B": 2, "C": 3, "W": 4})
    assert checked(frame, "rare_level", categorical=["site"]).remedy is None


def test_a_predictor_that_repeats_another_is_a_note():
    assert checked(simulated().assign(z=lambda rows: 2 * rows.x), "aliased").verdict == "note"


def resampled(frame, **keys):
    study = study_of(sections=["splits"], splits={"repeats": 400}, **keys)
    [finding] = findings(results_for(frame, study), "difficult_resamples")
    return finding


def test_the_level_that_separates_resamples_is_named():
    finding = resampled(with_levels(W=[0, 1]))
    reasons = [(each["code"], each["level"], each["count"]) for each in finding.values["account"]["reasons"]]
    assert reasons == [("resamples.few_with", "site = W", 1)]
    assert finding.values["cure"] == {"code": "resamples.more_of_levels", "levels": ["site = W"]}


def test_a_level_that_only_goes_missing_is_named_by_its_size():
    finding = resampled(with_levels(W=[0]), estimator="firth")
    assert finding.values["account"]["reasons"] == [
        {"code": "resamples.few_in", "level": "site = W", "count": 1}
    ]


def test_a_handful_of_difficult_resamples_is_a_note_without_advice():
    finding = resampled(with_levels(W=[1] * 3 + [0] * 20))
    assert (finding.code, finding.verdict, finding.next_step) == ("resamples.expected", "note", "")
    assert finding.values["account"]["reasons"][0]["level"] == "site = W"


def test_the_number_that_separates_resamples_is_named():
    frame = pd.DataFrame({"x": np.arange(60) / 7, "y": 1 * (np.arange(60) >= 30)})
    frame.loc[20, "y"] = 1
    finding = resampled(frame, predictors=["x"])
    assert finding.values["account"]["reasons"] == [
        {"code": "resamples.few_against", "column": "x", "count": 1}
    ]
    assert finding.values["cure"]["code"] == "resamples.check_timing"


def test_every_concern_of_the_checks_has_its_words_for_page_one():
    topics = [topic for topic in vars(checks).values() if isinstance(topic, type)]
    messages = [each for topic in topics for each in vars(topic).values() if isinstance(each, Message)]
    concerns = [message for message in messages if message.verdict == "concern"]
    assert concerns and all(each.brief and each.brief.sentence and each.brief.fault for each in concerns)


@pytest.mark.parametrize(("keys", "noun"), [({}, "policies"), ({"weights": "n"}, "rows")])
def test_a_row_has_the_studys_word_only_where_it_is_one_subject(keys, noun):
    finding = checked(with_gaps(x=range(100)), "rows_dropped", words={"row": "policy"}, **keys)
    assert noun in finding.text and noun in finding.brief.fault
