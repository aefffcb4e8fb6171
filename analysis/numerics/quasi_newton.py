"""BFGS steps for a batch of problems whose Hessians are all near the identity. They need only gradients."""

from collections.abc import Callable

import numpy as np

from logitcheck.analysis.numerics.arrays import Array, Flags, Integers

# The gradients of these members after these moves. Until the flag is set, single precision is enough.
Gradient = Callable[[Integers, Array, bool], Array]

_MOST_PASSES = 25
_COARSE = 2e-5  # steps below this are too near the rounding error of single precision to learn from
_FINEST_IN_SINGLE = 1e-6
_LONGEST_STEP = 5.0


@np.errstate(all="ignore")  # a member that overflows fails to settle
def climb(gradient_at: Gradient, gradient: Array, tolerance: float) -> tuple[Array, Flags]:
    """From where the gradients are as given: the moves to the summits, and which members got there.

    There is no line search. A member that does not settle has a move of zero, and needs a safer method.
    """
    count, width = gradient.shape
    found, settled = np.zeros((count, width)), np.zeros(count, bool)
    # Members run along the last axis here, since NumPy is slow at many short sums.
    active, move, going = np.arange(count), np.zeros((width, count)), np.ones(count, bool)
    # The inverse Hessian is the identity plus s aᵀ + a sᵀ for each pass: its step s and a partner a.
    pairs = np.empty((_MOST_PASSES, 2, width, count))
    step = gradient = gradient.T.copy()
    fine = False
    for passes in range(_MOST_PASSES):
        move += step
        earlier, gradient = gradient, gradient_at(active, move.T, fine).T.copy()
        # BFGS: the step by the old inverse Hessian, then the update that the change in gradient calls for.
        ahead = gradient + _corrections(pairs[:passes], gradient)
        change, answer = earlier - gradient, step - ahead
        curvature = _dot(step, change)
        curvature[curvature == 0] = np.inf  # a member that started at its summit learns nothing
        pairs[passes, 0] = step
        pairs[passes, 1] = (step * (0.5 + 0.5 * _dot(change, answer) / curvature) - answer) / curvature
        step = ahead + _corrections(pairs[passes : passes + 1], gradient)
        # The gradient counts too, since a poor inverse Hessian can make a step short far from the summit.
        length = np.sqrt(np.maximum(_dot(step, step), _dot(gradient, gradient) / 4))
        if (fine or tolerance > _FINEST_IN_SINGLE) and (done := going & (length < tolerance)).any():
            found[active[done]], settled[active[done]], going[done] = (move + step).T[done], True, False
        fine = fine or bool(np.count_nonzero(length < _COARSE) > len(length) / 2)
        going &= length < _LONGEST_STEP
        if not going.any():
            break
        # Dropping finished members copies every array, so it waits until there are enough of them.
        if (left := np.count_nonzero(going)) < 0.8 * len(going):
            pairs, older = np.empty((*pairs.shape[:-1], left)), pairs[: passes + 1]
            np.compress(going, older, axis=-1, out=pairs[: passes + 1])
            state: list[Array] = [active, move, step, gradient, going]
            active, move, step, gradient, going = [each.compress(going, axis=-1) for each in state]
    return found, settled


def _dot(left: Array, right: Array) -> Array:
    return np.einsum("wm,wm->m", left, right)


def _corrections(pairs: Array, vector: Array) -> Array:
    return np.einsum("pkwm,pkm->wm", pairs, np.einsum("pkwm,wm->pkm", pairs, vector)[:, ::-1])
