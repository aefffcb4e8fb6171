"""Python frees cycles on whichever thread happens to allocate, and Qt crashes if a worker frees a widget."""

import gc

from PySide6.QtCore import QObject, QTimer


def collect_garbage_here(owner: QObject) -> QTimer:
    """From now on, only the owner's thread collects."""
    gc.disable()
    timer = QTimer(owner, interval=200)
    timer.timeout.connect(_collect_if_due)
    timer.start()
    return timer


def _collect_if_due() -> None:
    counts = zip(gc.get_count(), gc.get_threshold(), strict=True)
    if due := [generation for generation, (count, limit) in enumerate(counts) if count > limit]:
        gc.collect(max(due))
