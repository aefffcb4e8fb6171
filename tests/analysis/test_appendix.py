"""Methods names every recoding, and the TRIPOD table claims only what the report holds."""

import msgspec
import pytest
from studies import by_name, results_for, simulated, study_of, task_for

from logitcheck.analysis.drafting.draft import Draft
from logitcheck.analysis.messages.message import method
from logitcheck.analysis.messages.references import Reference
from logitcheck.analysis.narrative.appendix import appendix
from logitcheck.analysis.narrative.methods import methods
from logitcheck.analysis.narrative.tripod import ABSENT, IN_METHODS, IRRELEVANT

COUNTS = {"family": "poisson", "outcome": "count", "exposure": "years"}
MERGE = {"merge": {"AB": ["A", "B"]}}


def stated(task):
    """The values of each statement, listed under its code."""
    found = {}
    for statement in methods(task):
        found.setdefault(statement.message.code, []).append(statement.values)
    return found


def changes(found, code):
    return {
        values["column"]: {
            each.message.code.removeprefix("recodings."): each.values for each in values["changes"]
        }
        for values in found[code]
    }


def test_every_recoding_is_named():
    columns = {"count": {"cut": 2}, "z": {"per": 10}, "years": {"log": True}, "site": MERGE}
    study = study_of(
        outcome="count",
        event="≥ 2",
        predictors=["x", "z", "years", "site", "flag"],
        categorical=["flag"],
        splines={"x": 3},
        reference={"site": "C"},
        columns=columns,
    )
    found = stated(task_for(simulated(), study))
    recoded = changes(found, "recodings.recoded")
    [merge] = recoded.pop("site")["merged"]["merges"]
    assert merge.values == {"levels": ["“A”", "“B”"], "level": "AB"}
    assert recoded == {
        "count": {"cut": {"cut": 2}},
        "x": {"spline": {"knots": 3}},
        "z": {"step": {"per": 10}},
        "years": {"logarithm": {}},
        "flag": {"as_category": {}},
    }
    assert found["recodings.references"][0]["levels"] == ["site = C", "flag = 0"]
    assert found["data_methods.event"] == [{"column": "count", "event": "≥ 2", "other": "< 2"}]


def test_cleaning_is_named_for_the_columns_used_and_quotes_no_one():
    frame = simulated().astype({"x": object, "years": object}).assign(id=lambda rows: rows.index + 770_000)
    frame.loc[0, ["x", "years", "site", "z"]] = ["Mrs Smith", "lost", "a", -99]
    keep = [{"column": "id", "rule": "is not", "value": [770_123]}]
    task = task_for(frame, study_of(data={"missing": {"z": [-99]}, "keep": keep}))
    assert changes(stated(task), "recodings.cleaned") == {
        "x": {"stray_text": {}},
        "z": {"declared": {"codes": ["“-99”"], "count": 1}},
        "site": {"spellings": {}},
    }
    text = appendix(task, {}).blocks[1].text
    assert "Smith" not in text and "770" not in text


@pytest.fixture
def elsewhere():
    frame = simulated(seed=1).rename(columns={"z": "weight"}).replace({"site": {"C": "Centre"}})
    frame.loc[0, "site"] = "Unheard of"
    return frame, {"columns": {"z": "weight"}, "levels": {"site": {"Centre": "C"}}}


def assert_matched(found):
    assert found["recodings.columns_matched"][0]["pairs"][0].values == {"ours": "z", "theirs": "weight"}
    assert found["recodings.levels_matched"][0]["pairs"][0].values == {"ours": "C", "theirs": "Centre"}
    assert found["data_methods.unseen"] == [{"columns": ["site"]}]


def test_a_second_file_has_its_own_conditions_codes_and_matches(elsewhere, tmp_path):
    frame, match = elsewhere
    frame.to_csv(file := tmp_path / "new.csv", index=False)
    keep = [{"column": "x", "rule": "<", "value": 2}]
    external = {"file": str(file), "match": match, "keep": keep, "missing": {"weight": [999]}}
    task = task_for(simulated(), study_of(external=external, data={"missing": {"z": [-99]}}))
    assert task.external
    found = stated(task)
    assert_matched(found)
    assert found["data_methods.conditions"] == [{"conditions": ["x < 2"]}]
    assert changes(found, "recodings.cleaned")["weight"]["declared"]["codes"] == ["“999”", "“-99”"]


def test_a_model_file_brings_its_own_recodings(elsewhere, tmp_path):
    frame, match = elsewhere
    saved = task_for(simulated(), study_of(columns={"site": MERGE, "x": {"cut": 0}})).saved
    (file := tmp_path / "model.json").write_bytes(msgspec.json.encode(saved))
    found = stated(task_for(frame, study_of(existing={"file": str(file), "match": match})))
    assert_matched(found)
    in_model = changes(found, "recodings.in_model")
    assert {name: list(each) for name, each in in_model.items()} == {"x": ["cut"], "site": ["merged"]}
    assert "recodings.recoded" not in found


def places(**keys):
    results = results_for(simulated().assign(risk=lambda rows: rows.z / 100), study_of(**keys))
    return {item: row[1] for item, row in by_name(results.appendix, "tripod").items()}


def test_the_items_placed_in_methods_have_their_sentences():
    found, where = stated(task_for(simulated(), study_of())), places(sections=[])
    sentences = {
        "7": "data_methods.checked",
        "11": "data_methods.none_missing",
        "12a–c": "model_methods.likelihood",
        "13": "data_methods.unbalanced",
        "15": "model_methods.output",
    }
    assert {item for item, place in where.items() if place not in (ABSENT, IRRELEVANT)} == sentences.keys()
    assert found.keys() >= set(sentences.values())


def test_items_follow_the_task_and_the_family():
    assert places(sections=[], **COUNTS)["13"] == IRRELEVANT
    where = places(existing={"predictions": "risk"})
    assert [where[item] for item in ("12a–c", "15", "22", "12g")] == [IRRELEVANT] * 3 + [IN_METHODS]
    assert where["16, 20c"] == ABSENT != where["12f, 24"]  # nothing is known of its development data


def test_a_section_is_named_only_for_what_it_did():
    def centres(**options):
        return places(sections=["cross_validation"], cross_validation={"repeats": 1, **options})["12d, 23b"]

    assert centres() == ABSENT != centres(site="flag")
    assert places(sections=["subgroups"])["14"] == ABSENT  # refused, for want of a column


@pytest.mark.parametrize(
    ("words", "listed"), [({"row": "patient"}, True), ({"row": "loan"}, False), ({"tripod": False}, False)]
)
def test_tripod_is_listed_and_cited_only_for_health_research(words, listed):
    part = results_for(simulated(), study_of(sections=["discrimination"], words=words)).appendix
    assert any(getattr(block, "id", "") == "tripod" for block in part.blocks) == listed
    assert (Reference.TRIPOD.value in part.blocks[3].text) == listed


def test_a_further_draft_adds_its_methods_and_sources():
    further = Draft(methods=[method("Page one had a rule.", Reference.HOLM)()])
    part = appendix(task_for(simulated(), study_of()), {}, further)
    assert "Page one had a rule [1]." in part.blocks[1].text and Reference.HOLM.value in part.blocks[3].text
