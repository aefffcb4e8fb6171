"""The command line: `logitcheck [FILE]` opens the window, and `logitcheck run` needs no display."""

import argparse
import multiprocessing
import sys
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from logitcheck.analysis.job import Job
    from logitcheck.report.press import Press

REFUSED, INTERRUPTED = 2, 130


def main(arguments: list[str] | None = None) -> int:
    multiprocessing.freeze_support()
    arguments = sys.argv[1:] if arguments is None else arguments
    if arguments[:1] == ["run"]:
        parser = argparse.ArgumentParser("logitcheck run", description="Runs a study without a display.")
        parser.add_argument("study", type=Path, help="a study file (.toml) or a project (.logitcheck)")
        parser.add_argument(
            "--out", type=Path, nargs="+", action="extend", required=True, metavar="FILE",
            help="where to write: .pdf, .docx, .html, .xlsx or .json",
        )  # fmt: skip
        options = parser.parse_args(arguments[1:])
        return _run(options.study, options.out)
    parser = argparse.ArgumentParser(
        "logitcheck",
        description="Opens the window.",
        epilog="Without a display: logitcheck run STUDY --out FILE",
    )
    parser.add_argument("file", nargs="?", help="a data file, a study or a project to open")
    file = parser.parse_args(arguments).file

    from logitcheck.gui.shell import app

    return app.main(file)


def _run(file: Path, destinations: list[Path]) -> int:
    from contextlib import closing
    from tempfile import TemporaryDirectory

    from logitcheck.analysis.errors import InputError
    from logitcheck.analysis.job import Job
    from logitcheck.report.press import Press

    job = Job(_Progress() if sys.stderr.isatty() else bool)
    try:
        with TemporaryDirectory() as store, closing(Press()) as press:  # the store holds a project's files
            _write(file, destinations, Path(store), press, job)
    except InputError as error:
        message, status = f"{error}\n", REFUSED
    except MemoryError:
        message, status = (
            "This study needs more memory than is free. Use fewer rows or predictors.\n",
            REFUSED,
        )
    except KeyboardInterrupt:
        job.cancel()
        message, status = "Stopped.\n", INTERRUPTED
    else:
        message, status = "", 0
    sys.stderr.write(f"\r    \r{message}" if sys.stderr.isatty() else message)
    return status


def _write(file: Path, destinations: list[Path], store: Path, press: "Press", job: "Job") -> None:
    pdfs = [destination for destination in destinations if destination.suffix.lower() == ".pdf"]
    if pdfs:
        press.warm_up()  # on another core, while this one imports and analyses

    from logitcheck.analysis.data.load import load
    from logitcheck.analysis.numerics.tuning import tune_process
    from logitcheck.analysis.run import run
    from logitcheck.analysis.saving.project import SUFFIX, declared
    from logitcheck.analysis.saving.study_file import read_study
    from logitcheck.analysis.saving.study_paths import protect_inputs
    from logitcheck.analysis.tasks.prepare import prepare
    from logitcheck.report.export import check_destination, export

    tune_process()
    for destination in destinations:
        check_destination(destination)
    if file.suffix.lower() == SUFFIX:
        from logitcheck.analysis.saving.project_file import ignored_words, read_project

        project = read_project(file, store, job.part(0, 0.1))
        if project.ignored:
            print(ignored_words(project), file=sys.stderr)
        work, study = project.work, project.work.study
        dataset, new_data = declared(work.table, study.data), declared(work.new_table, study.external)
    else:
        study, dataset, new_data = read_study(file), None, None
    for destination in destinations:  # before the work, rather than after it
        protect_inputs(destination, study)
    prepared = prepare(study, dataset or load(study.data, job.part(0, 0.1)), job.part(0.1, 0.15))
    results = run(study, prepared, job.part(0.15, 0.95), press.draw if pdfs else bool, new_data)
    drafts = {pdf: press.draft(results) for pdf in pdfs}  # typeset while the other formats are written
    for destination in destinations:
        if destination not in drafts:
            export(results, destination)
    for destination, draft in drafts.items():
        draft.save(destination, job)


class _Progress:
    shown = -1

    def __call__(self, share: float) -> None:
        if (percent := int(100 * share)) > self.shown:
            self.shown = percent
            print(f"\r{percent:3}%", end="", file=sys.stderr, flush=True)


if __name__ == "__main__":
    sys.exit(main())
