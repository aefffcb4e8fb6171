"""The results as JSON, unrounded."""

import msgspec

from logitcheck.analysis.results import Results
from logitcheck.analysis.saving.study_paths import without_folders


def write(results: Results) -> bytes:
    shareable = msgspec.structs.replace(results, study=without_folders(results.study))
    return msgspec.json.encode(shareable, enc_hook=lambda numpy_scalar: numpy_scalar.item()) + b"\n"
