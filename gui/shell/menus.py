"""The menu bar, and the few buttons that repeat it beside the steps."""

from collections.abc import Callable, Iterable
from functools import partial

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QApplication, QMainWindow, QMenu, QWidget

from logitcheck.analysis.data.examples import EXAMPLES
from logitcheck.gui.shell.commands import Commands, Keys
from logitcheck.gui.shell.navigation import Navigator
from logitcheck.gui.state import preferences
from logitcheck.gui.widgets import dialogs, theme
from logitcheck.gui.widgets.buttons import action_button
from logitcheck.gui.widgets.properties import named
from logitcheck.gui.widgets.text import literal, shortened, tip


def fill(
    window: QMainWindow,
    commands: Commands,
    steps: Navigator,
    new_window: Callable[[], None],
    show_manual: Callable[[str], None],
) -> None:
    bar, action = window.menuBar(), commands.action

    def menu(title: str, *groups: Iterable[QAction]) -> QAction:
        made = QMenu(title, bar)
        for group in groups:
            made.addSeparator()  # Qt hides one at the top
            made.addActions(list(group))
        return made.menuAction()

    def fresh_menu(title: str, build: Callable[[QMenu], None]) -> QAction:
        """Built at each showing, since any window may have changed what it lists."""
        made = QMenu(title, bar)
        made.aboutToShow.connect(made.clear)
        made.aboutToShow.connect(lambda: build(made))
        return made.menuAction()

    examples = [
        action(literal(each.name), partial(commands.open_example, each)) for each in EXAMPLES.values()
    ]
    goes = [
        action(f"&{number} {title}", partial(steps.go, title), f"Ctrl+{number}")
        for number, title in enumerate(steps.titles, 1)
    ]
    step_help = action("&Help with this step", lambda: show_manual(steps.step.topic), "F1")
    file = menu(
        "&File",
        [
            action("&New window", new_window, Keys.New),
            commands.open,
            fresh_menu("Open &recent", partial(_list_recent, commands)),
            menu("Open an e&xample", examples),
            commands.validate,
            commands.reload,
        ],
        [commands.save, commands.save_as],
        [menu("&Export the report as", commands.exports.values()), commands.export_study],
        [action("&Close", window.close, "Ctrl+W"), action("&Quit", QApplication.closeAllWindows, "Ctrl+Q")],
    )
    tutorial = action("&Tutorial and manual", partial(show_manual, "tutorial.md"))
    bar.addActions(
        [
            file,
            menu("&Edit", [commands.undo, commands.redo], [commands.paste]),
            menu("&View", goes, [fresh_menu("&Theme", _list_themes)]),
            menu("&Study", [commands.run, commands.details], [commands.keep, commands.compare]),
            menu("&Model", [commands.new_data], [commands.calculate, commands.score, commands.save_model]),
            menu("&Help", [step_help, tutorial], [action("&About Logitcheck", partial(_about, window))]),
        ]
    )
    steps.complete_bar(
        [_tool("Save", commands.save), _tool("Undo", commands.undo), _tool("Redo", commands.redo)],
        [_tool("Help", step_help)],
    )


def _tool(caption: str, action: QAction) -> QWidget:
    made = named(action_button(caption, action, "link"), action.iconText())
    keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
    made.setToolTip(tip(f"{action.iconText()} ({keys})"))
    return made


def _list_recent(commands: Commands, menu: QMenu) -> None:
    for path in preferences.recent():
        entry = menu.addAction(literal(f"{shortened(path.name, 50)}  –  {shortened(str(path.parent), 40)}"))
        entry.triggered.connect(lambda _=False, path=path: commands.open_path(path))
    clear = QAction("Clear this list", menu, enabled=not menu.isEmpty())
    clear.triggered.connect(lambda: preferences.remember("recent", ""))
    menu.addSeparator()
    menu.addAction(clear)


def _list_themes(menu: QMenu) -> None:
    for name, caption in {"": "As the &system", "light": "&Light", "dark": "&Dark"}.items():
        entry = QAction(caption, menu, checkable=True, checked=name == preferences.recall("theme"))
        entry.triggered.connect(lambda _=False, name=name: theme.choose(name))
        menu.addAction(entry)


def _about(parent: QWidget) -> None:
    from importlib.metadata import version  # too slow for the launch

    dialogs.tell(
        parent,
        "About Logitcheck",
        f"Logitcheck {version('logitcheck')} fits logistic and Poisson models and checks whether they can be "
        "trusted. It is free software under the MIT licence, and sends nothing anywhere.",
    )
