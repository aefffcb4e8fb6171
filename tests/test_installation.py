"""What a user gets from the wheel, away from the checkout."""

import ast
import os
import re
import shutil
import subprocess
import sys
import tomllib
import zipfile
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
from pypdf import PdfReader

ROOT = Path(__file__).resolve().parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
UNSHIPPED = {"benchmarks", "packaging", "scripts", "tests"}
GENERATED = shutil.ignore_patterns(".*", "__pycache__", "*.egg-info", "build", "dist", "venv")


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A copy, since building leaves files behind."""
    return shutil.copytree(ROOT, tmp_path_factory.mktemp("source") / "checkout", ignore=GENERATED)


@pytest.fixture(scope="module")
def installed(source, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    build = "import sys, setuptools.build_meta as backend; backend.build_wheel(sys.argv[1])"
    subprocess.run([sys.executable, "-P", "-c", build, folder], cwd=source, check=True)
    (wheel,) = folder.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(folder / "site")
    return folder / "site"


def files(folder):
    return {path.relative_to(folder) for path in folder.rglob("*") if path.is_file()}


def product(source):
    """The modules at the top, and everything in the folders that hold the program."""
    folders = {path.parent.name for path in source.glob("*/__init__.py")} - UNSHIPPED | {"docs"}
    return {path for path in files(source) if path.parts[0] in folders or path.parts[0].endswith(".py")}


def normalised(requirement):
    return re.match(r"[\w.-]+", requirement)[0].lower().replace("_", "-")


def test_the_wheel_holds_the_whole_program_and_nothing_else(source, installed):
    names = {path.name for path in installed.iterdir()}
    assert names == {"logitcheck", f"logitcheck-{PROJECT['version']}.dist-info"}
    assert files(installed / "logitcheck") == product(source)


def test_the_wheel_writes_a_pdf(installed, tmp_path):
    script = "import sys; from logitcheck import main; print(main.__file__); sys.exit(main.main())"
    done = subprocess.run(
        [sys.executable, "-B", "-c", script, "run", ROOT / "packaging" / "smoke.toml", "--out", "report.pdf"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(installed), "PYTHONIOENCODING": "utf-8"},
        stdout=subprocess.PIPE,
        encoding="utf-8",
        check=True,
    )
    assert Path(done.stdout.strip()).is_relative_to(installed)
    assert "chd" in PdfReader(tmp_path / "report.pdf").pages[0].extract_text()


def test_the_declared_libraries_are_the_imported_ones(source):
    modules = set()
    for path in product(source):
        if path.suffix == ".py":
            for node in ast.walk(ast.parse((source / path).read_bytes())):
                if isinstance(node, ast.Import):
                    modules.update(alias.name for alias in node.names)
                elif isinstance(node, ast.ImportFrom) and not node.level:
                    modules.add(node.module)
    libraries = {module.split(".")[0] for module in modules} - sys.stdlib_module_names - {"logitcheck"}
    providers = packages_distributions()
    imported = {normalised(name) for library in libraries for name in providers.get(library, [library])}
    # The full edition of Qt spreads the same package over several distributions.
    imported = {"pyside6-essentials" if name.startswith("pyside6") else name for name in imported}
    assert imported == set(map(normalised, PROJECT["dependencies"]))
