"""The PDF is made while the user reads."""

import multiprocessing

import pypdf
import pytest

from logitcheck.analysis.job import Cancelled
from logitcheck.analysis.study import edits
from logitcheck.report.press import Press


@pytest.fixture
def drafts(user, cohort, monkeypatch):
    """Every draft asked for, from a first run on."""
    made, draft = [], Press.draft

    def spy(press, results):
        made.append(draft(press, results))
        return made[-1]

    monkeypatch.setattr(Press, "draft", spy)
    user.map(cohort)
    user.run()
    return made


def text_of(path):
    return " ".join(page.extract_text() for page in pypdf.PdfReader(path).pages)


def test_an_export_saves_what_was_made_ahead(user, drafts):
    (ahead,) = drafts
    content = ahead.content.result(90)
    user.give(path := user.folder / "report.pdf", "Export PDF…")
    assert drafts[-1] is ahead and path.read_bytes() == content


def test_an_export_follows_a_new_title_and_a_new_run(user, drafts):
    drafts[0].content.result(90)
    user.window.document.change(edits.SetOption("title", "Second thoughts"))
    user.give(path := user.folder / "report.pdf", "Export PDF…")
    assert "Second thoughts" in text_of(path) and "middle" not in text_of(path)
    user.go("Variables")
    user.tick("stage")
    user.run()
    user.give(path, "Export PDF…")
    assert "middle" in text_of(path)


def test_a_new_run_and_closing_each_cancel_the_draft(user, drafts):
    user.press("Ctrl+R")
    user.window.close()
    assert [type(draft.content.exception(90)) for draft in drafts] == [Cancelled, Cancelled]
    assert not multiprocessing.active_children()


def test_an_export_under_way_outlasts_a_new_run(user, drafts):
    user.answers.append(path := user.folder / "report.pdf")
    user.click("Export PDF…", wait=False)
    user.press("Ctrl+R")
    assert "smoker" in text_of(path)
