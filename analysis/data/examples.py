"""Examples to try: real data sets that statsmodels bundles, and one simulated cohort."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING, Any

from logitcheck.analysis.study.choices import Study

# The first screen lists the examples before anything scientific is imported.
if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(frozen=True)
class Example:
    name: str
    description: str
    table: Callable[[], "DataFrame"]
    study: Study

    def as_csv(self) -> bytes:
        return self.table().to_csv(index=False, lineterminator="\n").encode()


def _bundled(name: str) -> "DataFrame":
    return import_module(f"statsmodels.datasets.{name}").load_pandas().data


def _cohort() -> "DataFrame":
    import numpy as np
    import pandas as pd

    random, rows = np.random.default_rng(11), 1500
    age = random.normal(58, 10, rows).clip(35, 85).round()
    male, diabetes = random.random(rows) < 0.48, random.random(rows) < 0.04 + 0.004 * (age - 35)
    smoking = random.choice(3, rows, p=[0.45, 0.3, 0.25])
    pressure = (random.normal(105, 16, rows) + 0.5 * age).round()
    cholesterol = random.normal(5.4, 1.0, rows).round(1)
    eta = -2.75 + 0.07 * (age - 58) + 0.5 * male + np.array([0, 0.3, 0.9])[smoking] + 0.8 * diabetes
    eta += 0.02 * (pressure - 134) + 0.3 * (cholesterol - 5.4)
    return pd.DataFrame(
        {
            "patient": [f"P{number:04}" for number in range(1, rows + 1)],
            "chd": np.where(random.logistic(size=rows) < eta, "Yes", "No"),
            "age": age.astype(int),
            "sex": np.where(male, "Male", "Female"),
            "smoking": np.array(["Never", "Former", "Current"])[smoking],
            "diabetes": np.where(diabetes, "Yes", "No"),
            "sbp": pressure.astype(int),
            "cholesterol": np.where(random.random(rows) < 0.02, np.nan, cholesterol),
            "bmi": random.normal(27, 4, rows).round(1),
            "clinic": random.choice(["Central", "East", "North", "South", "West"], rows),
        }
    )


def _election() -> "DataFrame":
    table = _bundled("anes96")
    table["vote"] = table["vote"].map({0: "Clinton", 1: "Dole"})
    return table[["vote", "age", "educ", "income", "selfLR", "TVnews"]]


def _smoking() -> "DataFrame":
    import pandas as pd

    counts = _bundled("china_smoking")
    lines = [
        (
            city,
            smoker.title(),
            row[f"smoking_{smoker}_cancer_yes"],
            row.filter(like=f"smoking_{smoker}").sum(),
        )
        for city, row in counts.iterrows()
        for smoker in ("no", "yes")
    ]
    return pd.DataFrame(lines, columns=["city", "smoker", "cases", "people"])


def _visits() -> "DataFrame":
    table = _bundled("randhie")
    rating = (table["hlthg"] + 2 * table["hlthf"] + 3 * table["hlthp"]).map(dict(enumerate(_HEALTH)))
    return table[["mdvis", "lncoins", "idp", "disea"]].assign(health=rating)


_HEALTH = ["Excellent", "Good", "Fair", "Poor"]


def _study(name: str, title: str, row: str, columns: dict[str, Any], **model: Any) -> Study:
    return Study().changed(
        {
            "title": title,
            "data": {"file": f"example:{name}"},
            "columns": columns,
            "model": model,
            "words": {"row": row},
        }
    )


EXAMPLES = {
    "cohort": Example(
        "Heart disease (simulated)",
        "1,500 simulated patients. Who develops coronary heart disease?",
        _cohort,
        _study(
            "cohort",
            "Coronary heart disease in a simulated cohort",
            "patient",
            {
                "chd": {"label": "Heart disease"},
                "age": {"label": "Age", "unit": "years", "per": 10},
                "sex": {"label": "Sex"},
                "smoking": {"label": "Smoking", "order": ["Never", "Former", "Current"]},
                "diabetes": {"label": "Diabetes"},
                "sbp": {"label": "Systolic pressure", "unit": "mmHg", "per": 10},
                "cholesterol": {"label": "Cholesterol", "unit": "mmol/L"},
            },
            outcome="chd",
            predictors=["age", "sex", "smoking", "diabetes", "sbp", "cholesterol"],
        ),
    ),
    "election": Example(
        "US election, 1996",
        "944 voters in the American National Election Studies. Who votes for Dole?",
        _election,
        _study(
            "election",
            "Voting for Dole in 1996 (American National Election Studies)",
            "voter",
            {
                "age": {"label": "Age", "unit": "years", "per": 10},
                "educ": {"label": "Education, 1 to 7"},
                "income": {"label": "Income band, 1 to 24"},
                "selfLR": {"label": "Left to right, 1 to 7"},
            },
            outcome="vote",
            event="Dole",
            predictors=["age", "educ", "income", "selfLR"],
        ),
    ),
    "smoking": Example(
        "Smoking and lung cancer",
        "Counts of cases and controls in eight Chinese cities (Liu, 1992): events out of trials.",
        _smoking,
        _study(
            "smoking",
            "Smoking and lung cancer in eight cities (Liu, 1992)",
            "person",
            {},
            outcome="cases",
            trials="people",
            predictors=["smoker", "city"],
        ),
    ),
    "visits": Example(
        "Visits to a doctor",
        "20,190 records from the RAND Health Insurance Experiment: a Poisson model of counts.",
        _visits,
        _study(
            "visits",
            "Outpatient visits (RAND Health Insurance Experiment)",
            "record",
            {
                "mdvis": {"label": "Visits"},
                "lncoins": {"label": "Log coinsurance"},
                "idp": {"label": "Individual deductible"},
                "disea": {"label": "Chronic diseases"},
                "health": {"label": "Self-rated health", "order": _HEALTH},
            },
            family="poisson",
            outcome="mdvis",
            predictors=["lncoins", "idp", "disea", "health"],
        ),
    ),
}
