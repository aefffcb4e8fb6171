"""Every colour and type size of the window. Widgets name a role and leave their look to this file."""

from dataclasses import dataclass

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

from logitcheck.analysis.results import Verdict
from logitcheck.gui.state import preferences
from logitcheck.report import signs


@dataclass(frozen=True)
class Theme:
    window: str
    paper: str
    stripe: str
    line: str
    ink: str
    muted: str
    faint: str
    accent: str
    accent_hover: str
    tint: str
    verdicts: dict[Verdict, tuple[str, str]]  # ink and background


LIGHT = Theme(
    window="#f2f4f7",
    paper="#ffffff",
    stripe="#f8f9fb",
    line="#d5dae1",
    ink="#1c2430",
    muted="#586374",
    faint="#8d96a3",
    accent="#1f5f99",
    accent_hover="#174b7a",
    tint="#e2edf8",
    verdicts={
        "concern": ("#a8321c", "#fcf0ec"),
        "too_little_data": ("#855a00", "#fdf6e3"),
        "note": ("#1f5f99", "#eef4fb"),
        "no_concern": ("#1c6b48", "#edf7f1"),
    },
)
DARK = Theme(
    window="#181b1f",
    paper="#22262b",  # that of dark charts
    stripe="#282d33",
    line="#3d444d",
    ink="#e6e9ed",
    muted="#a6b0bd",
    faint="#737d8a",
    accent="#7db8ec",
    accent_hover="#a3cef3",
    tint="#2b3f54",
    verdicts={
        "concern": ("#ff9f8a", "#3a2825"),
        "too_little_data": ("#ecc264", "#363021"),
        "note": ("#7db8ec", "#24313f"),
        "no_concern": ("#78d3a5", "#21352c"),
    },
)


def install(app: QApplication) -> None:
    app.setStyle("Fusion")
    font = app.font()
    font.setPointSizeF(max(font.pointSizeF(), 10))
    app.setFont(font)
    app.styleHints().colorSchemeChanged.connect(_apply)
    _apply()


def choose(name: str) -> None:
    """The name is "light", "dark", or empty to follow the system."""
    preferences.remember("theme", name)
    _apply()


def is_dark() -> bool:
    return QApplication.palette().base().color() == QColor(DARK.paper)


def _apply() -> None:
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    system = DARK if app.styleHints().colorScheme() == Qt.ColorScheme.Dark else LIGHT
    theme = {"light": LIGHT, "dark": DARK}.get(preferences.recall("theme"), system)
    app.setPalette(_palette(theme))
    app.setStyleSheet(_style_sheet(theme, app.font().pointSizeF()))


def _palette(theme: Theme) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(theme.stripe), QColor(theme.window))
    inks = [role.WindowText, role.Text, role.ButtonText, role.ToolTipText]
    for colour, roles in [
        (theme.ink, inks),
        (theme.paper, [role.Base, role.ToolTipBase, role.HighlightedText]),
        (theme.stripe, [role.AlternateBase]),
        (theme.accent, [role.Highlight, role.Accent, role.Link]),
        (theme.muted, [role.PlaceholderText]),
        (theme.line, [role.Mid]),
    ]:
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in inks:
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(theme.faint))
    return palette


def _style_sheet(t: Theme, points: float) -> str:
    verdicts = "".join(
        f"""QFrame[role="{verdict}"] {{ background: {ground}; border-left: 3px solid {ink}; }}
        QLabel[role="{verdict}_word"] {{ color: {ink}; font-weight: 600; }}"""
        for verdict, (ink, ground) in t.verdicts.items()
    )
    conclusions = "".join(
        f"""QFrame[role="{code}_conclusion"] {{ background: #{sign.ground}; border-radius: 6px; }}
        QFrame[role="{code}_conclusion"] QLabel {{ color: #{sign.ink}; }}"""
        for code, sign in signs.CONCLUSIONS.items()
    )
    # As on paper, a concern alone is solid.
    looks = {"concern": (t.paper, t.verdicts["concern"][0]), "unassessed": (t.muted, t.window)}
    badges = "".join(
        f"""QLabel[role="{verdict}_badge"] {{ color: {ink}; background: {ground}; font-size: 16px;
        font-weight: 600; border: 1px solid {ground if verdict == "concern" else ink}; border-radius: 13px;
        min-width: 24px; max-width: 24px; min-height: 24px; max-height: 24px; }}"""
        for verdict, (ink, ground) in (t.verdicts | looks).items()
    )
    return f"""{verdicts}{conclusions}{badges}
    QLabel[role="conclusion_symbol"] {{ font-size: {points * 2.6:.0f}pt; font-weight: 600; min-width: 56px; }}
    QLabel[role="unassessed_word"] {{ color: {t.muted}; font-weight: 600; }}
    QFrame[role="rule"] {{ background: {t.line}; min-height: 1px; max-height: 1px; }}
    QLabel[role="display"] {{ font-size: {points * 2:.0f}pt; font-weight: 600; }}
    QLabel[role="title"] {{ font-size: {points * 1.5:.0f}pt; font-weight: 600; }}
    QLabel[role="heading"] {{ font-size: {points * 1.1:.0f}pt; font-weight: 600; }}
    QLabel[role="lead"] {{ font-size: {points * 1.15:.1f}pt; }}
    QLabel[role="strong"], QCheckBox[role="strong"] {{ font-weight: 600; }}
    QLabel[role="muted"], QLabel[role="guide"] {{ color: {t.muted}; }}
    QLabel[role="equation"] {{ font-family: monospace; background: {t.window}; padding: 10px; }}
    QFrame[role="card"] {{ background: {t.paper}; border: 1px solid {t.line}; border-radius: 8px; }}
    QFrame[role="chart"] {{ border: 1px solid transparent; }}
    QFrame[role="chart"]:focus, QTableView:focus, QTreeView:focus {{ border: 1px solid {t.accent}; }}
    QFrame[role="top"] {{ background: {t.paper}; border-bottom: 1px solid {t.line}; }}
    QFrame[role="bottom"] {{ background: {t.paper}; border-top: 1px solid {t.line}; }}
    QFrame[role="paper"], QMenuBar {{ background: {t.paper}; }}
    QDialogButtonBox {{ dialogbuttonbox-buttons-have-icons: 0; }}
    QScrollArea {{ border: none; }}
    QToolTip {{ background: {t.paper}; color: {t.ink}; border: 1px solid {t.faint}; padding: 3px; }}
    QCheckBox::indicator:unchecked, QTreeView::indicator:unchecked {{ background: {t.paper};
        border: 1px solid {t.faint}; width: 12px; height: 12px; }}
    QRadioButton::indicator:unchecked {{ background: {t.paper}; border: 1px solid {t.faint}; width: 12px;
        height: 12px; border-radius: 7px; }}
    QRadioButton::indicator:checked {{ background: {t.paper}; border: 4px solid {t.accent}; width: 6px;
        height: 6px; border-radius: 7px; }}
    QComboBox, QLineEdit, QSpinBox {{ min-height: 26px; }}
    QLineEdit, QPlainTextEdit {{ background: {t.paper}; border: 1px solid {t.faint}; border-radius: 3px;
        padding: 0 3px; }}
    QLineEdit:focus, QPlainTextEdit:focus {{ border-color: {t.accent}; }}
    QComboBox {{ combobox-popup: 0; }}
    QPushButton {{ background: {t.paper}; border: 1px solid {t.line}; border-radius: 6px; padding: 6px 12px;
        outline: none; }}
    QPushButton:hover {{ background: {t.tint}; }}
    QPushButton:focus {{ border-color: {t.accent}; }}
    QPushButton::menu-indicator {{ subcontrol-position: right center; right: 4px; }}
    QPushButton[role="primary"] {{ background: {t.accent}; border-color: {t.accent}; color: {t.paper};
        font-weight: 600; padding: 8px 22px; }}
    QPushButton[role="primary"]:hover, QPushButton[role="primary"]:focus {{ background: {t.accent_hover}; }}
    QPushButton[role="primary"]:disabled {{ background: {t.window}; border-color: {t.line};
        color: {t.faint}; }}
    QPushButton[role="link"], QToolButton[role="fold"] {{ background: transparent; color: {t.accent};
        border: 1px solid transparent; border-radius: 4px; padding: 3px 4px; }}
    QPushButton[role="link"]:hover, QToolButton[role="fold"]:hover {{ background: {t.tint}; }}
    QPushButton[role="link"]:focus, QToolButton[role="fold"]:focus {{ border-color: {t.accent}; }}
    QPushButton[role="link"]:disabled {{ color: {t.faint}; }}
    QPushButton[role="step"] {{ border: none; border-bottom: 3px solid transparent; border-radius: 0;
        padding: 10px 26px; color: {t.muted}; font-size: {points * 1.1:.0f}pt; font-weight: 600; }}
    QPushButton[role="step"]:focus {{ background: {t.tint}; }}
    QPushButton[role="step"]:checked {{ color: {t.accent}; border-bottom-color: {t.accent}; }}
    QTableView, QTreeView, QListWidget {{ border: 1px solid {t.line}; gridline-color: {t.window};
        selection-background-color: {t.tint}; selection-color: {t.ink}; }}
    QTreeView::item, QListView::item {{ padding: 3px 2px; }}
    QTreeView::item:selected, QListView::item:selected {{ background: {t.tint}; color: {t.ink}; }}
    QTreeView {{ outline: none; }}
    QTreeView::item:focus {{ color: {t.accent}; }}
    QListWidget[role="contents"] {{ background: transparent; border: none; outline: none; }}
    QListWidget[role="contents"]::item {{ padding: 8px; border-radius: 6px; }}
    QListWidget[role="contents"]::item:selected {{ background: {t.accent}; color: {t.paper}; }}
    QHeaderView {{ background: {t.paper}; }}
    QHeaderView::section, QTableCornerButton::section {{ background: {t.window}; border: none;
        padding: 4px 6px; }}
    QHeaderView::section:horizontal {{ border-bottom: 1px solid {t.line}; }}
    QHeaderView::section:vertical {{ color: {t.muted}; }}
    QAbstractScrollArea::corner {{ border: none; }}
    QTableView::item {{ padding: 0 4px; }}
    QScrollBar {{ background: transparent; }}
    QScrollBar:vertical {{ width: 14px; }}
    QScrollBar:horizontal {{ height: 14px; }}
    QScrollBar::handle {{ background: {t.faint}; border-radius: 3px; margin: 4px; }}
    QScrollBar::handle:hover {{ background: {t.muted}; }}
    QScrollBar::handle:vertical {{ min-height: 36px; }}
    QScrollBar::handle:horizontal {{ min-width: 36px; }}
    QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0; }}
    QScrollBar::add-page, QScrollBar::sub-page {{ background: none; }}
    QSlider {{ min-height: 22px; }}
    QSlider::groove {{ background: {t.faint}; height: 4px; border-radius: 2px; }}
    QSlider::handle {{ background: {t.accent}; width: 16px; margin: -6px 0; border-radius: 8px; }}
    QSlider::handle:focus {{ background: {t.ink}; }}
    QProgressBar {{ background: {t.line}; border: none; border-radius: 4px; max-height: 8px; }}
    QProgressBar::chunk {{ background: {t.accent}; border-radius: 4px; }}
    """
