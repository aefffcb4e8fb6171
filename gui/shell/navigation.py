"""The row of steps, and the page and buttons of each."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QButtonGroup, QFrame, QLayout, QStackedWidget, QWidget

from logitcheck.gui.widgets.buttons import button
from logitcheck.gui.widgets.layout import Holder, Item, panel, row, stack
from logitcheck.gui.widgets.properties import styled


@dataclass(frozen=True)
class StepTab:
    title: str
    page: Callable[[], QWidget]  # called at the first visit, so that the window shows sooner
    buttons: Callable[[], list[Item]]  # for the footer, with the main one last
    topic: str  # in the manual


class Navigator(QStackedWidget):
    def __init__(self) -> None:
        super().__init__()
        self.bar = styled(QFrame(), "top")
        self.buttons = Holder()
        self._steps: list[StepTab] = []
        self._places: list[QLayout] = []
        self._tabs = QButtonGroup(self)
        self._tabs.idToggled.connect(self._turn)
        self._row = row(gap=0)

    @property
    def titles(self) -> list[str]:
        return [step.title for step in self._steps]

    @property
    def step(self) -> StepTab:
        return self._steps[self.currentIndex()]

    def complete_bar(self, before: list[Item], after: list[Item]) -> None:
        """Completes the bar, with buttons on either side of the steps."""
        layout = row(row(*before, None), self._row, row(None, *after))
        layout.setStretch(0, 1)
        layout.setStretch(2, 1)
        layout.setContentsMargins(12, 0, 12, 1)
        self.bar.setLayout(layout)

    def add(self, step: StepTab) -> None:
        tab = button(f"{self.count() + 1}  {step.title}", role="step")
        tab.setAccessibleName(f"{step.title} step")
        tab.setCheckable(True)
        tab.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._tabs.addButton(tab, self.count())
        self._row.addWidget(tab)
        self._steps.append(step)
        self._places.append(stack())
        self.addWidget(panel(self._places[-1]))

    def go(self, title: str) -> None:
        self._tabs.button(self.titles.index(title)).setChecked(True)

    def _turn(self, index: int, chosen: bool) -> None:
        if chosen:
            if not self._places[index].count():
                self._places[index].addWidget(self._steps[index].page())
            self.setCurrentIndex(index)
            if not self._tabs.button(index).hasFocus():
                self.setFocus()  # so that Tab leads into the page
            self.buttons.hold(panel(row(*self._steps[index].buttons())))
