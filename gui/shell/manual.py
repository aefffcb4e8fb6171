"""The offline manual: the Markdown pages in docs/, in a window of their own."""

import re
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import Any

from PySide6.QtCore import QEvent, QSignalBlocker, Qt, QUrl
from PySide6.QtGui import (
    QDesktopServices,
    QImage,
    QKeySequence,
    QShortcut,
    QTextBlock,
    QTextCursor,
    QTextDocument,
    QTextFrameFormat,
    QTextTable,
)
from PySide6.QtWidgets import QApplication, QLineEdit, QListWidget, QTextBrowser, QWidget

from logitcheck.gui.widgets.buttons import button
from logitcheck.gui.widgets.layout import row, stack
from logitcheck.gui.widgets.properties import named, styled

FOLDER = Path(__file__).parents[2] / "docs"
PAGES = [
    "tutorial.md",
    "window.md",
    "data.md",
    "reading-the-report.md",
    "report.md",
    "study-file.md",
    "methods.md",
    "other-programs.md",
    "project-file.md",
    "install.md",
]
_IMAGE_WIDTH = 720


def anchor(heading: str) -> str:
    """As GitHub makes it, so that one link serves both."""
    return re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")


class Manual(QWidget):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.setWindowTitle("Manual")
        self._pages = [page for page in PAGES if (FOLDER / page).is_file()]
        self._trail: list[str] = []
        self._contents = named(styled(QListWidget(), "contents"), "Pages")
        self._contents.addItems([_text(page).partition("\n")[0].lstrip("# ") for page in self._pages])
        self._contents.setWordWrap(True)
        self._contents.setFixedWidth(210)
        self._contents.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._page = _Page()
        self._back = button("Back", self._go_back)
        self._search = named(QLineEdit(placeholderText="Find on this page"), "Find on this page")
        self.setLayout(row(self._contents, stack(row(self._back, self._search), self._page), margin=12))
        self.resize(1060, 680)
        self._contents.currentRowChanged.connect(lambda index: self.turn_to(self._pages[index]))
        self._page.anchorClicked.connect(self._follow)
        self._search.returnPressed.connect(self._find)
        QShortcut(QKeySequence.StandardKey.Find, self).activated.connect(self._search.setFocus)
        for keys in ("Esc", "Ctrl+W"):
            QShortcut(keys, self).activated.connect(self.close)

    def turn_to(self, topic: str) -> None:
        """A topic is written as in a link, such as "window.md#keyboard"."""
        page, _, heading = topic.partition("#")
        self._trail.append(topic)
        self._back.setEnabled(len(self._trail) > 1)
        with QSignalBlocker(self._contents):
            self._contents.setCurrentRow(self._pages.index(page) if page in self._pages else -1)
        self._page.present(_text(page), heading)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange and self._trail:
            self.turn_to(self._trail.pop())  # links and rules hold the colours of the old theme

    def _go_back(self) -> None:
        self._trail.pop()
        self.turn_to(self._trail.pop())

    def _follow(self, link: QUrl) -> None:
        page = link.path() or self._trail[-1].partition("#")[0]
        if not link.isRelative():
            QDesktopServices.openUrl(link)
        elif page.endswith(".md") or not (FOLDER / page).is_file():
            self.turn_to(f"{page}#{link.fragment()}")
        else:
            QDesktopServices.openUrl(QUrl.fromLocalFile(FOLDER / page))

    def _find(self) -> None:
        if not self._page.find(self._search.text()):
            self._page.moveCursor(QTextCursor.MoveOperation.Start)
            self._page.find(self._search.text())


def _text(page: str) -> str:
    try:
        return (FOLDER / page).read_text("utf-8")
    except OSError:
        return f"# Not in this manual\n\n`{Path(page).name}` comes with the program's source code."


class _Page(QTextBrowser):
    def __init__(self) -> None:
        super().__init__()
        named(self, "Manual").setOpenLinks(False)

    def present(self, markdown: str, heading: str) -> None:
        # A document of its own is styled before it is laid out, and so is laid out once.
        document = QTextDocument(self)
        document.setDefaultFont(self.font())
        document.setMarkdown(markdown)
        document.setDocumentMargin(22)
        self._style(document, heading)
        old = self.document()
        ours = old.parent() is self
        self.setDocument(document)
        if ours:
            old.deleteLater()
        self.scrollToAnchor(heading)

    def loadResource(self, kind: int, name: QUrl | str) -> Any:
        image, ratio = QImage(FOLDER / QUrl(name).path()), self.devicePixelRatio()
        if image.width() > _IMAGE_WIDTH:  # Qt's own scaling would leave its text jagged
            image = image.scaledToWidth(
                round(_IMAGE_WIDTH * ratio), Qt.TransformationMode.SmoothTransformation
            )
            image.setDevicePixelRatio(ratio)
        return image

    def _style(self, document: QTextDocument, heading: str) -> None:
        for block in _blocks(document):
            cursor, look = QTextCursor(block), block.blockFormat()
            if look.headingLevel():
                look.setTopMargin(20 if block.position() else 0)
                look.setBottomMargin(8)
                if anchor(block.text()) == heading:
                    cursor.movePosition(
                        QTextCursor.MoveOperation.NextCharacter, QTextCursor.MoveMode.KeepAnchor
                    )
                    mark = cursor.charFormat()
                    mark.setAnchor(True)
                    mark.setAnchorNames([heading])
                    cursor.setCharFormat(mark)
            look.setNonBreakableLines(False)
            cursor.setBlockFormat(look)
        for table in document.rootFrame().childFrames():
            if isinstance(table, QTextTable):
                _rule(table)


def _rule(table: QTextTable) -> None:
    look = table.format()
    look.setBorder(0)
    look.setBorderCollapse(True)
    look.setCellPadding(6)
    look.setTopMargin(8)
    look.setBottomMargin(8)
    table.setFormat(look)
    for place in product(range(table.rows()), range(table.columns())):
        edge = table.cellAt(*place).format().toTableCellFormat()
        edge.setBottomBorder(1)
        edge.setBottomBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
        edge.setBottomBorderBrush(QApplication.palette().mid())
        table.cellAt(*place).setFormat(edge)


def _blocks(document: QTextDocument) -> Iterator[QTextBlock]:
    return map(document.findBlockByNumber, range(document.blockCount()))
