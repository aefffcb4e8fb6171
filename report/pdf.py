"""The report as a tagged PDF."""

import sys
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path

from logitcheck.analysis.errors import InputError
from logitcheck.analysis.results import Results
from logitcheck.report import fonts, web

_GETTING_PANGO = {
    "darwin": "Install it with Homebrew (brew install pango)",
    "win32": "Install MSYS2 and run “pacman -S mingw-w64-ucrt-x86_64-pango” in its shell",
}.get(sys.platform, "Install it (sudo apt install libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0)")

try:
    with redirect_stdout(StringIO()):  # where it prints advice of its own
        from weasyprint import HTML
        from weasyprint.text.fonts import FontConfiguration
        from weasyprint.urls import URLFetcher, URLFetcherResponse
except OSError as error:
    raise InputError(
        f"Writing a PDF needs the Pango library, which was not found. {_GETTING_PANGO}, "
        "or export as Word or HTML, which hold the same report and can be printed to PDF.",
        "pango",
    ) from error


class Fetcher(URLFetcher):
    """Allows embedded data and the bundled fonts, and nothing else on the disk or the network."""

    def __init__(self) -> None:
        super().__init__(allowed_protocols={"data"}, fail_on_errors=True)

    def fetch(self, url: str, headers: dict[str, str] | None = None) -> URLFetcherResponse:
        for file in fonts.FILES.values():
            if url == _font_url(file):
                return URLFetcherResponse(url, file.read_bytes())
        return super().fetch(url, headers)


def write(results: Results, drawings: list[web.Drawing] | None = None) -> bytes:
    page = HTML(string=web.html(results, drawings, _font_url, screen=False), url_fetcher=Fetcher())
    return page.write_pdf(pdf_variant="pdf/ua-1", font_config=FontConfiguration())


def _font_url(file: Path) -> str:
    return f"font:{file.name}"
