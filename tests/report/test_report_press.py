import multiprocessing
import os
import sys
import tempfile
import time
from contextlib import closing
from functools import partial
from io import BytesIO

import pytest
from msgspec.structs import replace
from PIL import Image
from pypdf import PdfReader

from logitcheck.analysis.errors import InputError
from logitcheck.analysis.job import Cancelled, Job
from logitcheck.report.press import Press
from logitcheck.report.process import Process


@pytest.fixture
def press():
    with closing(Press()) as press:
        yield press


@pytest.fixture
def calls(monkeypatch):
    """The first argument of each piece of work that is sent to a process."""
    sent, call = [], Process.call

    def spy(process, job, work):
        sent.append(work.args[0])
        return call(process, job, work)

    monkeypatch.setattr(Process, "call", spy)
    return sent


def pages(draft):
    return PdfReader(BytesIO(draft.content.result(90))).pages


def test_charts_are_drawn_once_for_any_title(samples, press, calls):
    section = samples.section(["age"])
    results = samples.results(section)
    press.draw(section)
    first = press.draft(results)
    assert "Admission" in pages(first)[0].extract_text()
    assert press.draft(results) is first
    renamed = replace(results, title="Discharge")
    text = " ".join(page.extract_text() for page in pages(press.draft(renamed)))
    assert "Discharge" in text and "Observed share" in text and "Admission" not in text
    assert calls == [section, results.summary, results.appendix, results, renamed]


def test_new_results_cancel_the_draft_and_get_their_own_charts(samples, press):
    old = press.draft(samples.results(samples.section(["age"])))
    new = press.draft(
        samples.results(replace(samples.section(["x"]), blocks=[samples.chart(samples.bars(["dose"]))]))
    )
    assert isinstance(old.content.exception(90), Cancelled)
    assert "dose" in pages(new)[0].extract_text()


def test_a_logo_that_appears_or_changes_on_disk_is_not_missed(samples, press, tmp_path):
    results = samples.results(report={"logo": str(logo := tmp_path / "logo.png")})
    with pytest.raises(InputError) as refusal:
        press.draft(results).save(tmp_path / "report.pdf", Job())
    assert refusal.value.kind == "logo"
    for size in (90, 30), (60, 40):
        Image.new("RGB", size).save(logo)
        assert pages(press.draft(results))[0].images[0].image.size == size


def test_a_draft_is_made_again_after_its_process_dies(samples, press):
    results, others = samples.results(), set(multiprocessing.active_children())
    draft = press.draft(results)
    while not (started := set(multiprocessing.active_children()) - others):
        time.sleep(0.01)
    started.pop().kill()
    assert isinstance(draft.content.exception(90), InputError)
    assert "Admission" in pages(press.draft(results))[0].extract_text()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no niceness")
def test_a_process_gives_way_and_leaves_no_files():
    process = Process(int, low_priority=True)
    assert process.call(Job(), partial(os.nice, 0)) > os.nice(0)
    folder = process.call(Job(), tempfile.mkdtemp)
    process.end()
    assert not os.access(folder, os.F_OK)
