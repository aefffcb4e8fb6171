"""A message is a sentence with named gaps. Given values it is a statement, which the study's nouns complete.

A gap says how its value is written:

    {share:percent}  {slope:fixed2}  {rate:brief}    as in a table's column of that kind
    {share:percent0}  {p:p_value}  {cut:label}       "12%", "p = 0.031", "140"
    {threshold:risk}                                 "12%" or "0.5%"
    {count:of row}  {count:is|are}                   "1 row" or "2 rows"; the word that agrees
    {names:and}  {names:or 10}                       a list, of so many names at most
    {ratio!c}                                        with a capital letter

Any other format is the value's own, such as the decimals of an interval.
"""

import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import astuple, dataclass, field, is_dataclass, replace
from functools import partial
from string import Formatter
from typing import Any, get_args

from logitcheck.analysis import formats
from logitcheck.analysis.messages.references import Reference
from logitcheck.analysis.results import Brief, Finding, Question, Verdict
from logitcheck.analysis.study.remedy import Remedy

# One text, or a text for each family or task that has something to say: {"logistic": …, "poisson": …}.
Wording = str | Mapping[str, str]


@dataclass(frozen=True)
class Nouns:
    """How one study speaks."""

    words: Mapping[str, str] = field(default_factory=dict)  # for the gaps that any message may have
    traits: frozenset[str] = frozenset()  # its family and task, which choose among wordings

    def adding(self, **words: str) -> "Nouns":
        return replace(self, words={**self.words, **words})


NO_NOUNS = Nouns()


@dataclass(frozen=True)
class OnPageOne:
    """The wordings of a `Brief`."""

    question: Question
    sentence: Wording = ""  # empty where the finding's own is plain enough
    figure: Wording = ""
    fault: Wording = ""
    fatal: bool = False
    on_new_data: bool = False


@dataclass
class Message:
    text: Wording
    advice: Wording = ""  # a finding's next step
    verdict: Verdict | None = None  # None is plain prose
    kind: str = ""  # the cause that related findings share; by default the topic's, or else its own name
    sources: tuple[Reference, ...] = ()  # of a sentence for the appendix
    brief: OnPageOne | None = None  # without it, only a concern reaches page one, as one about the data
    code: str = ""

    def __set_name__(self, topic: type, name: str) -> None:
        self.code = "_".join(re.findall("[A-Z][a-z]*", topic.__name__)).lower() + f".{name}"
        self.kind = self.kind or getattr(topic, "kind", name)

    def __call__(self, remedy: Remedy | None = None, **values: Any) -> "Statement":
        return Statement(self, values, remedy)

    def but(self, advice: Wording = "", verdict: Verdict | None = None, kind: str = "") -> "Message":
        """The same sentence under another code, with other advice or another verdict."""
        return replace(
            self, advice=advice or self.advice, verdict=verdict or self.verdict, kind=kind or self.kind
        )

    def answering(
        self,
        question: Question,
        sentence: Wording = "",
        figure: Wording = "",
        fault: Wording = "",
        fatal: bool = False,
        on_new_data: bool = False,
    ) -> "Message":
        return replace(self, brief=OnPageOne(question, sentence, figure, fault, fatal, on_new_data))


def method(text: Wording, *sources: Reference) -> Message:
    return Message(text, sources=sources)


def concern(text: Wording, advice: Wording = "", kind: str = "") -> Message:
    return Message(text, advice, "concern", kind)


def too_little_data(text: Wording, advice: Wording = "", kind: str = "") -> Message:
    return Message(text, advice, "too_little_data", kind)


def note(text: Wording, advice: Wording = "", kind: str = "") -> Message:
    return Message(text, advice, "note", kind)


def no_concern(text: Wording, advice: Wording = "", kind: str = "") -> Message:
    return Message(text, advice, "no_concern", kind)


@dataclass(frozen=True)
class Statement:
    """A value may itself be a statement, or a list of them."""

    message: Message
    values: dict[str, Any]
    remedy: Remedy | None = None

    def text(self, nouns: Nouns = NO_NOUNS) -> str:
        return _Writer(nouns).written(self.message.text, self.values)

    def finding(self, nouns: Nouns = NO_NOUNS) -> Finding:
        """Its values are exported with it, so they must tell no more about anyone than its text does."""
        message = self.message
        assert message.verdict, f"{message.code} is prose"
        written = partial(_Writer(nouns).written, values=self.values)
        brief = (
            None
            if not (page := message.brief)
            else Brief(
                question=page.question,
                sentence=written(page.sentence or message.text),
                figure=written(page.figure),
                fault=written(page.fault),
                fatal=page.fatal,
                on_new_data=page.on_new_data,
            )
        )
        return Finding(
            kind=message.kind,
            verdict=message.verdict,
            text=written(message.text),
            next_step=written(message.advice),
            remedy=self.remedy,
            code=message.code,
            values={name: _recorded(value) for name, value in self.values.items()},
            brief=brief,
        )


def paragraph(statements: Iterable[Statement | None], nouns: Nouns) -> str:
    return " ".join(filter(None, (statement.text(nouns) for statement in statements if statement)))


class _Writer(Formatter):
    def __init__(self, nouns: Nouns) -> None:
        self._nouns = nouns

    def written(self, wording: Wording, values: Mapping[str, Any]) -> str:
        if not isinstance(wording, str):
            wording = next((text for trait, text in wording.items() if trait in self._nouns.traits), "")
        return self.vformat(wording, (), {**self._nouns.words, **values})

    def convert_field(self, value: Any, conversion: str | None) -> Any:
        value = self._spoken(value)
        return formats.capitalised(value) if conversion == "c" else value

    def format_field(self, value: Any, style: str) -> str:
        match style.partition(" "):
            case ("of", _, noun):
                return formats.counted(value, noun)
            case ("and" | "or" as joint, _, most):
                return formats.listed(map(self._spoken, value), int(most or 6), joint)
            case ("percent0", _, _):
                return formats.percent(value, 0)
            case ("risk", _, _):
                return formats.round_percent(value)
            case ("p_value", _, _):
                return formats.p_value(value)
            case ("label", _, _):
                return formats.label(value)
        if style in get_args(formats.Kind):
            return formats.cell(value, style)  # type: ignore[arg-type]
        return style.split("|")[int(value != 1)] if "|" in style else format(value, style)

    def _spoken(self, value: Any) -> Any:
        return value.text(self._nouns) if isinstance(value, Statement) else value


def _recorded(value: Any) -> Any:
    """As JSON can hold it. An interval becomes its three numbers."""
    if isinstance(value, Statement):
        return {"code": value.message.code} | {name: _recorded(each) for name, each in value.values.items()}
    if is_dataclass(value) and not isinstance(value, type):
        return _recorded(astuple(value))
    if isinstance(value, list | tuple):
        return [_recorded(each) for each in value]
    value = value.item() if hasattr(value, "item") else value
    return None if isinstance(value, float) and not math.isfinite(value) else value
