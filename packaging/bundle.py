"""Builds dist/logitcheck, which needs neither Python nor a network, archives it and tries it.

Run it with the Python of an environment that has the `bundle` extra.
"""

import os
import platform
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pyreadstat
import rdata
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from logitcheck.analysis.data.examples import EXAMPLES
from logitcheck.report.export import FORMATS

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
BUILD, DIST = ROOT / "build", ROOT / "dist"
ICON = ROOT / "resources" / "icon.svg"
FOLDER, PROGRAM = {
    "darwin": ("Logitcheck.app", "Contents/MacOS/logitcheck"),
    "win32": ("logitcheck", "logitcheck-console.exe"),
}.get(sys.platform, ("logitcheck", "logitcheck"))


def python(*arguments: str | Path) -> None:
    subprocess.run([sys.executable, "-m", *arguments], check=True)


def build() -> None:
    shutil.rmtree(BUILD, ignore_errors=True)  # setuptools would ship deleted modules that linger there
    # PyInstaller cannot follow an editable installation.
    python("pip", "install", "--quiet", "--no-deps", "--target", BUILD / "site", ROOT)
    draw_icon(BUILD / "icon.png")
    python(
        "PyInstaller", "--noconfirm", "--log-level=WARN", "--workpath", BUILD, "--distpath", DIST,
        HERE / "logitcheck.spec",
    )  # fmt: skip
    if sys.platform == "linux":
        for file in (*(HERE / "linux").iterdir(), ICON):
            shutil.copy(file, DIST / FOLDER)


def draw_icon(path: Path) -> None:
    image = QImage(512, 512, QImage.Format.Format_ARGB32)
    image.fill(0)
    with QPainter(image) as painter:
        QSvgRenderer(str(ICON)).render(painter)
    image.save(str(path))


def archive() -> str:
    name = f"logitcheck-{platform.system()}-{platform.machine()}".lower()
    # Zip files lose links and the permission to run.
    return shutil.make_archive(str(DIST / name), "zip" if sys.platform == "win32" else "gztar", DIST, FOLDER)


def sample_files(folder: Path) -> list[str]:
    """One for each library that reads data, since a missing part shows only when it is used."""
    table = EXAMPLES["cohort"].table()[["chd", "age", "sex"]].astype({"chd": object, "sex": object})
    table.assign(примечание="обследование завершено").to_csv(folder / "data.csv", sep=";", encoding="cp1251")
    table.to_excel(folder / "data.xlsx", index=False, engine="xlsxwriter")
    table.to_parquet(folder / "data.parquet")
    pyreadstat.write_sav(table, str(folder / "data.sav"))
    rdata.write_rds(folder / "data.rds", table)
    return [path.name for path in folder.glob("data.*")]


def smoke_test(folder: Path) -> None:
    program = DIST / FOLDER / PROGRAM
    study = (HERE / "smoke.toml").read_text("utf-8")

    def run(text: str, *outputs: str) -> None:
        (folder / "study.toml").write_text(text, "utf-8")
        subprocess.run([program, "run", "study.toml", "--out", *outputs], cwd=folder, check=True)

    for name in sample_files(folder):
        run(study.replace("example:cohort", name), "results.json")
    model = '{outcome = "vote", event = "Dole", predictors = ["age"]}'  # from one of statsmodels' data sets
    run(f'data.file = "example:election"\nmodel = {model}', "results.json")

    try:
        shown = subprocess.run(
            [program, folder / "data.csv"],
            env=os.environ | {"QT_QPA_PLATFORM": "offscreen", "HOME": str(folder)},
            stderr=subprocess.PIPE,
            timeout=10,
        )
        sys.exit(f"The window closed by itself.\n{shown.stderr.decode()}")
    except subprocess.TimeoutExpired as still_open:
        if b"Traceback" in (still_open.stderr or b""):
            sys.exit(f"The window met an error.\n{still_open.stderr.decode()}")

    run(study, *(f"report{extension}" for extension in FORMATS))
    if not (folder / "report.pdf").read_bytes().startswith(b"%PDF"):
        sys.exit("The bundle did not write a PDF.")


if __name__ == "__main__":
    build()
    packed = archive()
    with tempfile.TemporaryDirectory() as scratch:
        smoke_test(Path(scratch))
    print(f"{packed} is ready. The bundle read its samples, opened the window and wrote a PDF.")
