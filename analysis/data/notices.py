"""What the readers and the cleaning state becomes the notices that a data set keeps."""

from collections.abc import Collection, Iterable

from msgspec import structs

from logitcheck.analysis.data.dataset import Notice
from logitcheck.analysis.formats import label
from logitcheck.analysis.messages.message import Statement
from logitcheck.analysis.messages.reading import Linking, ReadingRemedy, quoted
from logitcheck.analysis.study import edits
from logitcheck.analysis.study.remedy import Remedy

_MOST_CODES = 10


def notice(statement: Statement, columns: Iterable[str] = (), second_file: str | None = None) -> Notice:
    """About these columns and the statement's own. One about a second file begins with that file's name."""
    finding = statement.finding()
    if second_file:
        text = Linking.about_second_file(file=second_file, notice=statement).text()
        finding = structs.replace(finding, text=text, values=finding.values | {"file": second_file})
    if "column" in statement.values:
        columns = [statement.values["column"], *columns]
    match statement.remedy:
        case Remedy(edit=edits.DeclareMissing(codes=codes)):
            return Notice(finding, tuple(columns), tuple(map(label, codes)))
    return Notice(finding, tuple(columns))


def offering_missing(column: str, codes: Collection[str]) -> Remedy | None:
    """A button that declares these codes missing, if they are few enough to judge."""
    if len(codes) > _MOST_CODES:
        return None
    words = ReadingRemedy.treat_as_missing(codes=quoted(codes, 3)).text()
    return Remedy(words, edits.DeclareMissing(column, tuple(codes)))
