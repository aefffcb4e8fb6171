"""What msgspec finds wrong with a study file, in the user's words. It gives the fault only as text."""

import re
from typing import Any

import msgspec
import msgspec.inspect

from logitcheck.analysis.errors import suggestion
from logitcheck.analysis.formats import listed
from logitcheck.analysis.study.choices import Study

_PLAIN_WORDS = {
    "`str`": "text in quotes",
    "`str | null`": "text in quotes",
    "`int`": "a whole number",
    "`float`": "a number",
    "`bool`": "true or false",
    "`array`": "a list in square brackets",
    "`array | null`": "a list in square brackets",
    "`object`": "a table of keys",
}


def explained(error: msgspec.ValidationError) -> str:
    fault, _, location = str(error).partition(" - at `$.")
    place = location.rstrip("`").replace("[...]", "")
    expected = _type_at(re.findall(r"\w+|\[[.\d]+\]", location))
    if unknown := re.search("unknown field `(.*)`", fault):
        known = [field.name for field in expected.fields]
        hint = suggestion(unknown[1], known) or f" The keys there are {listed(known, 30)}."
        return f"“{unknown[1]}” is not a key{f' of [{place}]' if place else ''}.{hint}"
    if isinstance(expected, msgspec.inspect.LiteralType):
        choices = [str(value) for value in expected.values]
        wrong = fault.rpartition(" ")[2].strip("'`")
        return f"{place} must be one of {listed(choices, 30)}.{suggestion(wrong, choices)}"
    wanted = re.sub("`[^`]*`", lambda name: _PLAIN_WORDS.get(name[0], name[0]), fault.partition(", got")[0])
    return f"{place} is wrong: {wanted[0].lower()}{wanted[1:]}."


def _type_at(steps: list[str]) -> Any:
    """The declared type at a place in the study."""
    found: Any = msgspec.inspect.type_info(Study)
    for step in steps:
        if step.startswith("["):
            found = getattr(found, "value_type", None) or getattr(found, "item_type", found)
        else:
            found = next(field.type for field in found.fields if field.name == step)
        found = found.types[0] if isinstance(found, msgspec.inspect.UnionType) else found
    return found
