"""The model written out, with enough digits to recompute a prediction by hand."""

from itertools import compress

import numpy as np

from logitcheck.analysis.design.formula import Variable
from logitcheck.analysis.fitting.fit import Fit
from logitcheck.analysis.formats import label, listed, number
from logitcheck.analysis.results import Text


def equation(fit: Fit) -> list[Text]:
    design, model = fit.design, fit.design.sample.study.model
    variables = design.formula.variables.values()
    expressions = list(compress(design.formula.column_names(Variable.expressions), design.basis.estimable))
    # Terms that nearly cancel, such as a year and its square, need more digits.
    digits = 5 + max(0, int(np.log10(1 + abs(fit.coefficients[0]))))

    def written(value: float) -> str:
        return number(value, digits).replace(",", "")

    terms = [
        f"{'−' if value < 0 else '+'}\N{NO-BREAK SPACE}{written(abs(value))} × {expression}"
        for value, expression in zip(fit.coefficients[1:], expressions[1:], strict=True)
    ]
    joint = "\n" if max(map(len, terms), default=0) > 50 else " "
    lines = [joint.join([f"L = {written(fit.coefficients[0])}", *terms])]
    if design.family.binary:
        lines.append(f"Risk of {design.sample.target}: 1 / (1 + exp(−L))")
    else:
        lines.append(
            "Expected events: exp(L)" + (f" × {design.sample.name(model.exposure)}" if model.exposure else "")
        )
    if any(variable.levels for variable in variables):
        lines.append("A condition in [brackets] counts as 1 when it holds and 0 otherwise.")
    if splines := [variable for variable in variables if variable.knots]:
        lines += [
            "A spline of x with knots t(1) … t(k) has a term j = 1 … k − 2, marked by j primes, equal to "
            "{c(j) − c(k−1) × (t(k) − t(j)) / (t(k) − t(k−1)) + c(k) × (t(k−1) − t(j)) / (t(k) − t(k−1))} "
            "/ (t(k) − t(1))², where c(j) = max(x − t(j), 0)³.",
            *map(_knots, splines),
        ]
    return [Text("The equation", "heading"), Text("\n".join(lines), "equation")]


def _knots(variable: Variable) -> str:
    knots = (label(float(f"{knot:.8g}")) for knot in variable.scaled(np.array(variable.knots)))
    return f"For {variable.name}: x = {variable.expressions()[0]}, with knots at {listed(knots, 7)}."
