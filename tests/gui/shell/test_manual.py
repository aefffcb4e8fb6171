"""The manual that F1 opens."""

import re

import pytest
from PySide6.QtCore import QPoint, QUrl
from PySide6.QtGui import QTextDocument
from PySide6.QtWidgets import (
    QTextBrowser,
)

from logitcheck.gui.shell import manual


def test_f1_opens_the_manual_at_the_current_step_and_its_links_work(user):
    for number, title in enumerate(user.window.steps.titles, 1):
        user.go(title)
        user.press("F1")
        page = user.find("Manual", QTextBrowser)
        assert page.cursorForPosition(QPoint(30, 12)).block().text() == f"{number} {title}"
    page.anchorClicked.emit(QUrl("tutorial.md"))
    assert user.find("Pages").currentRow() == 0
    image = page.document().resource(QTextDocument.ResourceType.ImageResource, QUrl("images/results.png"))
    assert 0 < image.deviceIndependentSize().width() < page.viewport().width()
    user.click("Back")
    assert page.toPlainText().startswith("The window")


@pytest.mark.parametrize("page", manual.PAGES)
def test_every_link_and_image_in_the_manual_leads_somewhere(page):
    text = (manual.FOLDER / page).read_text("utf-8")
    assert text.startswith("# ")
    for file, heading in re.findall(r"\]\((?!https?:)([^#)]*)#?([^)]*)\)", text):
        target = manual.FOLDER / (file or page)
        assert target.is_file(), file
        if heading:
            assert heading in map(manual.anchor, re.findall("^#+ (.*)", target.read_text("utf-8"), re.M))
