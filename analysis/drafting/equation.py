"""The model written out, with enough digits to recompute a prediction by hand."""

from itertools import compress

import numpy as np

from logitcheck.analysis.design.formula import Variable
from logitcheck.analysis.fitting.fit import Fit
from logitcheck.analysis.formats import label, number
from logitcheck.analysis.messages.coefficients import Equation
from logitcheck.analysis.messages.message import Statement
from logitcheck.analysis.results import Text


def equation(fit: Fit) -> list[Text]:
    design, model = fit.design, fit.design.sample.study.model
    variables, coefficients = design.formula.variables.values(), fit.predicting_coefficients
    expressions = list(compress(design.formula.column_names(Variable.expressions), design.basis.estimable))
    # Terms that nearly cancel, such as a year and its square, need more digits.
    digits = 5 + max(0, int(np.log10(1 + abs(coefficients[0]))))

    def written(value: float) -> str:
        return number(value, digits).replace(",", "")

    terms = [
        f"{'−' if value < 0 else '+'}\N{NO-BREAK SPACE}{written(abs(value))} × {expression}"
        for value, expression in zip(coefficients[1:], expressions[1:], strict=True)
    ]
    joint = "\n" if max(map(len, terms), default=0) > 50 else " "
    exposure = model.exposure and design.sample.name(model.exposure)
    notes = [Equation.exposed(exposure=exposure) if exposure else Equation.prediction()]
    if fit.firth:
        notes.append(Equation.refitted_intercept(own=written(fit.coefficients[0])))
    if any(variable.levels for variable in variables):
        notes.append(Equation.brackets())
    if splines := [variable for variable in variables if variable.knots]:
        notes += [Equation.spline(), *map(_knots, splines)]
    lines = [
        joint.join([f"L = {written(coefficients[0])}", *terms]),
        *(note.text(design.sample.nouns) for note in notes),
    ]
    return [Text("The equation", "heading"), Text("\n".join(lines), "equation")]


def _knots(variable: Variable) -> Statement:
    knots = [label(float(f"{knot:.8g}")) for knot in variable.scaled(np.array(variable.knots))]
    return Equation.knots(column=variable.name, expression=variable.expressions()[0], knots=knots)
