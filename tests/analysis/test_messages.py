"""The catalogue of messages, and that nothing depends on their wording."""

import pkgutil
import re
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from string import Formatter

import numpy as np
import pytest
from studies import results_for, simulated, study_of

from logitcheck.analysis import messages
from logitcheck.analysis.messages.message import Message, Nouns, concern
from logitcheck.analysis.numerics.distributions import Interval

MODULES = [
    import_module(each.name) for each in pkgutil.iter_modules(messages.__path__, f"{messages.__name__}.")
]
CATALOGUE = [
    (topic.__name__, name, message)
    for module in MODULES
    for topic in vars(module).values()
    if isinstance(topic, type) and topic.__module__ == module.__name__
    for name, message in vars(topic).items()
    if isinstance(message, Message)
]


def test_every_message_has_its_own_code_and_is_used():
    source = "".join(path.read_text("utf-8") for path in Path(messages.__file__).parents[1].rglob("*.py"))
    codes = [message.code for _, _, message in CATALOGUE]
    assert len(set(codes)) == len(codes) > 200
    assert [
        f"{topic}.{name}" for topic, name, _ in CATALOGUE if not re.search(rf"{topic}\.{name}\b", source)
    ] == []


def test_every_wording_has_well_formed_gaps():
    for _, _, message in CATALOGUE:
        page = message.brief
        for wording in (
            message.text,
            message.advice,
            *((page.sentence, page.figure, page.fault) if page else ()),
        ):
            for text in [wording] if isinstance(wording, str) else wording.values():
                assert all(
                    name is None or name.replace(".", "").isidentifier()
                    for _, name, *_ in Formatter().parse(text)
                )


@pytest.mark.parametrize(
    ("wording", "value", "text"),
    [
        ("{x:percent} {x:percent0} {x:fixed3} {x:p_value}", 0.126, "12.6% 13% 0.126 p = 0.126"),
        ("{x:of {unit}} {x:is|are}", 1, "1 loan is"),
        ("{x:of {unit}} {x:is|are}", np.int64(1200), "1,200 loans are"),
        ("{x:and}; {x:or 2}", ["a", "b", "c"], "a, b and c; a or 2 more"),
        ("{x:1}", Interval(1, 0.5, 2), "1.0 (95% CI 0.5 to 2.0)"),
        ("{x!c}", "{unit} and {0}", "{unit} and {0}"),  # a user's braces are text
        ({"logistic": "risk", "poisson": "rate"}, None, "rate"),
        ({"logistic": "risk"}, None, ""),
    ],
)
def test_gaps_are_filled_as_they_ask(wording, value, text):
    assert Message(wording)(x=value).text(Nouns({"unit": "loan"}, frozenset(["poisson"]))) == text


def test_a_finding_carries_its_code_and_plain_values():
    class OddRows:
        found = concern("{count} at {slope}.", "Look at them.")

    finding = OddRows.found(count=np.int64(3), slope=Interval(1, np.nan, 2)).finding()
    assert (finding.code, finding.kind, finding.verdict) == ("odd_rows.found", "found", "concern")
    assert finding.values == {"count": 3, "slope": [1, None, 2]}


def test_rewording_the_whole_catalogue_changes_no_verdict(monkeypatch):
    def codes():
        noise = simulated().assign(y=lambda rows: rows.y.to_numpy()[::-1])
        results = results_for(noise, study_of(splits={"repeats": 20}, bootstrap={"repeats": 20}))
        return [
            [(each.code, each.verdict) for each in part.findings] for part in results.parts
        ], results.summary

    before, _ = codes()
    for _, _, message in CATALOGUE:
        monkeypatch.setattr(message, "text", f"<{message.code}>")
        if message.brief:
            monkeypatch.setattr(message, "brief", replace(message.brief, sentence="…", figure="…"))
    after, summary = codes()
    assert after == before
    assert summary.blocks[1].words == "<conclusions.do_not_use>"
