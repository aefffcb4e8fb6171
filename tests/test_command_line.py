"""`logitcheck run`, in a process of its own."""

import json
import os
import subprocess
import sys

import pypdf
import pytest
import statsmodels.formula.api as smf
from studies import simulated

STUDY = '[data]\nfile = "data.csv"\n[model]\noutcome = "y"\npredictors = ["x", "site"]\n'


def run(folder, *arguments, study=STUDY, frame=None):
    (simulated() if frame is None else frame).to_csv(folder / "data.csv", index=False)
    (folder / "study.toml").write_text(study)
    headless = {
        name: value for name, value in os.environ.items() if name not in ("DISPLAY", "QT_QPA_PLATFORM")
    }
    command = [sys.executable, "-m", "logitcheck.main", "run", folder / "study.toml", *arguments]
    return subprocess.run(command, capture_output=True, text=True, env=headless, cwd=folder.parent)


def test_a_study_becomes_a_pdf_and_json(tmp_path):
    done = run(tmp_path, "--out", tmp_path / "report.pdf", "--out", tmp_path / "results.json")
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    metrics = {
        part["id"]: part["metrics"]
        for part in json.loads((tmp_path / "results.json").read_bytes())["sections"]
    }
    fit = smf.logit("y ~ x + site", simulated()).fit(disp=False)
    assert metrics["coefficients"]["log_likelihood"] == pytest.approx(fit.llf)
    assert (
        metrics["splits"]["auc_validation_min"]
        < metrics["splits"]["auc_full"]
        < metrics["splits"]["auc_validation_max"]
    )
    text = " ".join(page.extract_text() for page in pypdf.PdfReader(tmp_path / "report.pdf").pages)
    assert f"{fit.aic:.4f}" in text and f"{metrics['splits']['auc_validation_median']:.4f}" in text


@pytest.mark.parametrize(
    ("out", "keys", "message"),
    [
        ("report.pdf", {"frame": simulated()[:0]}, "no rows"),
        ("report.pdf", {"frame": simulated().assign(y=0)}, "“y” is “0” in all 400 rows"),
        ("report.pdf", {"study": STUDY.replace("data.csv", "absent.csv")}, "absent.csv"),
        ("report.pdf", {"study": STUDY + "[external]\nfile = 'absent.csv'"}, "absent.csv"),
        ("nowhere/report.pdf", {}, "its folder does not exist"),
        ("report.rtf", {}, "Use .pdf"),
    ],
)
def test_refused_input_gives_status_2_and_one_message(tmp_path, out, keys, message):
    done = run(tmp_path, "--out", tmp_path / out, **keys)
    assert done.returncode == 2
    assert message in done.stderr and len(done.stderr.splitlines()) == 1
    assert not (tmp_path / out).exists()


def test_a_report_is_never_written_over_the_data(tmp_path):
    simulated().to_excel(data := tmp_path / "cohort.xlsx", index=False)
    before, study = data.read_bytes(), STUDY.replace("data.csv", data.name)
    done = run(tmp_path, "--out", tmp_path / "r.json", data, study=study)
    assert done.returncode == 2 and "cohort.xlsx is a file that you opened" in done.stderr
    assert data.read_bytes() == before and not (tmp_path / "r.json").exists()
