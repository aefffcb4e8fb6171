"""The report as a tagged PDF."""

import sys
from contextlib import redirect_stdout
from io import StringIO

from logitcheck.analysis.errors import InputError
from logitcheck.analysis.results import Results
from logitcheck.report import web

_GETTING_PANGO = {
    "darwin": "Install it with Homebrew (brew install pango)",
    "win32": "Install MSYS2 and run “pacman -S mingw-w64-x86_64-pango” in its shell",
}
_ON_LINUX = (
    "Install it (on Debian or Ubuntu: sudo apt install libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0)"
)


def write(results: Results) -> bytes:
    try:
        with redirect_stdout(StringIO()):  # where it prints advice of its own
            import weasyprint
    except OSError as error:
        raise InputError(
            f"Writing a PDF needs the Pango library, which was not found. {_GETTING_PANGO.get(sys.platform, _ON_LINUX)}, "
            "or export as Word or HTML, which hold the same report and can be printed to PDF.",
            "pango",
        ) from error
    # Everything is embedded, so the renderer is allowed neither the disk nor the network.
    fetcher = weasyprint.urls.URLFetcher(allowed_protocols={"data"}, fail_on_errors=True)
    return weasyprint.HTML(string=web.html(results, screen=False), url_fetcher=fetcher).write_pdf(
        pdf_variant="pdf/ua-1", font_config=weasyprint.text.fonts.FontConfiguration()
    )
