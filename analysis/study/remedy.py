"""A button that mends a finding or a refusal."""

from functools import reduce
from operator import or_
from typing import TYPE_CHECKING

import msgspec

from logitcheck.analysis.study.edits import Edit

# msgspec reads an edit back by its name, and for that it needs to be told every kind.
if TYPE_CHECKING:
    AnyEdit = Edit
else:
    AnyEdit = reduce(or_, Edit.__subclasses__())


class Remedy(msgspec.Struct, frozen=True):
    """Projects store remedies, so renaming an edit or its fields takes a migration."""

    label: str
    edit: AnyEdit
