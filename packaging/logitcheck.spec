"""What goes into the bundle. bundle.py runs this after installing the program in build/site.

PyInstaller defines SPECPATH, Analysis, PYZ, EXE, COLLECT and BUNDLE before it runs the file.
"""

import re
import shutil
import subprocess
import sys
from importlib import metadata
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

HERE = Path(SPECPATH)
BUILD = HERE.parent / "build"
SITE = BUILD / "site"
sys.path.insert(0, str(SITE))

from logitcheck.analysis.data import examples  # noqa: E402 - the installed copy

# Sections, readers and writers are imported by name, so every module is listed.
shipped = [path.relative_to(SITE) for path in (SITE / "logitcheck").rglob("*") if (SITE / path).is_file()]
modules = [".".join(path.with_suffix("").parts) for path in shipped if path.suffix == ".py"]
modules = [name.removesuffix(".__init__") for name in modules]
datas = [(str(SITE / path), str(path.parent)) for path in shipped if path.suffix not in {".py", ".pyc"}]

# Reports quote the libraries' versions, and the metadata holds their licences too.
datas += copy_metadata("logitcheck", recursive=True)
datas += [(str(HERE / "fonts.conf"), ".")]

# Making the examples shows which of statsmodels' data sets they need.
for example in examples.EXAMPLES.values():
    example.table()
modules += [name for name in sys.modules if name.startswith("statsmodels.datasets.")]
datas += collect_data_files("statsmodels.datasets", includes=["*/*.csv"])

# Imports made by compiled code are invisible to PyInstaller.
for library in ("chardet", "clevercsv", "msgspec", "pyreadstat"):
    modules += collect_submodules(library, lambda name: not re.search(r"console|wrappers|cli|__main__", name))
modules += [file.name.split(".")[0] for file in metadata.files("chardet") if "__mypyc" in file.name]
modules += [f"matplotlib.backends.backend_{name}" for name in ("agg", "pdf", "svg")]
datas += collect_data_files("chardet")
# python-docx reaches its templates through parts/.., so that folder has to exist.
datas += collect_data_files("docx", include_py_files=True, includes=["templates", "parts/__init__.py"])

binaries = []
if sys.platform == "linux":
    datas += [("/usr/share/fonts/truetype/wqy/wqy-microhei.ttc", "matplotlib/mpl-data/fonts/ttf")]
    # PyInstaller leaves these to the system, but Qt does not load without them.
    for library in (
        *("EGL.so.1", "GL.so.1", "GLX.so.0", "GLdispatch.so.0", "xcb.so.1"),
        *("wayland-client.so.0", "wayland-cursor.so.0"),
    ):
        binaries += [(str(path), ".") for path in Path("/usr/lib").glob(f"*-linux-gnu/lib{library}")]

analysis = Analysis(
    [str(HERE / "launcher.py")],
    pathex=[str(SITE)],
    hookspath=[str(HERE / "hooks")],
    hiddenimports=modules,
    datas=datas,
    binaries=binaries,
    hooksconfig={"matplotlib": {"backends": "QtAgg"}},
    excludes=[
        *("mypy", "openpyxl", "pygments", "pypdf", "pytest", "_pytest", "rich", "setuptools", "xlwt"),
        *("tkinter", "readline", "sqlite3", "PIL._avif", "PySide6.QtNetwork", "PySide6.QtOpenGL"),
        *("pyarrow.flight", "pyarrow._flight", "pyarrow.substrait", "pyarrow.tests"),
    ],
)
# This hook has matplotlib list every font again at each start, in a new temporary folder.
analysis.scripts = [script for script in analysis.scripts if script[0] != "pyi_rth_mplconfig"]

UNUSED = re.compile(
    r"Qt/translations/|mpl-data/sample_data/|pyarrow/(include|includes|src|tests)/|\.(pyx|pxd|pxi|pyi)$"
    r"|pyphen/dictionaries/hyph_(?!en)|direct_url\.json$"  # the last records the builder's folder
)
analysis.datas = [entry for entry in analysis.datas if not UNUSED.search(Path(entry[0]).as_posix())]
if sys.platform == "linux":
    # Network storage, and plug-ins for OpenGL, GTK and bare frame buffers.
    UNUSED = re.compile(
        r"libarrow_(azure|flight|gcs|python_flight|s3)|pyarrow/_(azurefs|gcsfs|s3fs)"
        r"|plugins/(egl|generic|xcbgl|wayland-graphics)|libq(eglfs|gtk3|linuxfb|minimal|pdf|tvirtual|vkkhr|vnc)"
    )
    analysis.datas = [entry for entry in analysis.datas if not UNUSED.search(entry[0])]
    analysis.binaries = [entry for entry in analysis.binaries if not UNUSED.search(entry[0])]

    # What only those needed goes too, so the bundle does not depend on what else the builder has installed.
    def is_borrowed(entry: tuple[str, str, str]) -> bool:
        return "/" not in entry[0] and entry[1].startswith(("/lib", "/usr/lib"))

    wanted = [entry[1] for entry in analysis.binaries if not is_borrowed(entry)]
    wanted += [entry[1] for entry in analysis.binaries if re.match("lib(pango|harfbuzz|python)", entry[0])]
    linked = subprocess.run(["ldd", *wanted], capture_output=True, text=True).stdout
    analysis.binaries = [entry for entry in analysis.binaries if not is_borrowed(entry) or entry[0] in linked]

    # The licences of the system's libraries and fonts travel with them.
    if shutil.which("dpkg-query"):
        taken = [entry[1] for entry in analysis.binaries + analysis.datas if entry[2] != "SYMLINK"]
        patterns = [f"*{path.removeprefix('/usr')}" for path in taken if path.startswith(("/lib", "/usr/"))]
        owners = subprocess.run(["dpkg-query", "--search", *patterns], capture_output=True, text=True).stdout
        for package in {line.split(":")[0] for line in owners.splitlines()}:
            if (notice := Path("/usr/share/doc", package, "copyright")).exists():
                analysis.datas.append((f"licences/{package}.txt", str(notice), "DATA"))

archive = PYZ(analysis.pure)
# A Windows program has either a window of its own or a console, so `run` gets a second one there.
consoles = {"logitcheck": False} | ({"logitcheck-console": True} if sys.platform == "win32" else {})
programs = [
    EXE(
        archive,
        analysis.scripts,
        exclude_binaries=True,
        name=name,
        console=console,
        icon=None if sys.platform == "linux" else str(BUILD / "icon.png"),
        upx=False,
    )
    for name, console in consoles.items()
]
folder = COLLECT(*programs, analysis.binaries, analysis.datas, name="logitcheck", upx=False)
if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="Logitcheck.app",
        icon=str(BUILD / "icon.png"),
        version=metadata.version("logitcheck"),
    )
