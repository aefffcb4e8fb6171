"""BFGS steps for a batch of problems whose Hessians are all near the identity. They need only gradients."""

from collections.abc import Callable

import numpy as np

from logitcheck.analysis.model.family import Array, Flags, Integers

# The gradients of these members after these moves. Until the flag is set, single precision is enough.
Slope = Callable[[Integers, Array, bool], Array]

_MOST_PASSES = 25
_COARSE = 2e-5  # steps below this are too near the rounding error of single precision to learn from
_LONGEST_STEP = 5.0


@np.errstate(all="ignore")  # a member that overflows fails to settle
def climb(slope: Slope, gradient: Array, tolerance: float) -> tuple[Array, Flags]:
    """From where the gradients are as given: the moves to the summits, and which members got there.

    There is no line search. A member that does not settle has a move of zero, and needs a safer method.
    """
    count, width = gradient.shape
    found, settled = np.zeros((count, width)), np.zeros(count, bool)
    active, move, going = np.arange(count), np.zeros((count, width)), np.ones(count, bool)
    # The inverse Hessian is the identity plus s aᵀ + a sᵀ for each pass: its step s and a partner a.
    pairs = np.empty((count, _MOST_PASSES, 2, width))
    step, fine = gradient, False
    for passes in range(_MOST_PASSES):
        if not going.any():
            break
        move += step
        earlier, gradient = gradient, slope(active, move, fine)
        past = pairs[:, :passes].reshape(len(move), -1, width)
        shares = np.matvec(past, gradient).reshape(len(move), -1, 2)[..., ::-1]
        ahead = gradient + np.vecmat(shares.reshape(len(move), -1), past)
        change, answer = earlier - gradient, step - ahead
        curvature = np.vecdot(step, change)[:, None]
        curvature[curvature == 0] = np.inf  # a member that started at its summit learns nothing
        partner = (step * (0.5 + 0.5 * np.vecdot(change, answer)[:, None] / curvature) - answer) / curvature
        pairs[:, passes, 0], pairs[:, passes, 1] = step, partner
        step = (
            ahead
            + step * np.vecdot(partner, gradient)[:, None]
            + partner * np.vecdot(step, gradient)[:, None]
        )
        length = np.sqrt(np.maximum(np.vecdot(step, step), np.vecdot(gradient, gradient) / 4))
        if (fine or tolerance > _COARSE / 20) and (done := going & (length < tolerance)).any():
            found[active[done]], settled[active[done]], going[done] = move[done] + step[done], True, False
        fine = fine or bool(np.count_nonzero(length < _COARSE) > len(length) / 2)
        going &= length < _LONGEST_STEP
        if np.count_nonzero(going) < 0.8 * len(going):
            pairs, older = np.empty((np.count_nonzero(going), *pairs.shape[1:])), pairs[going, : passes + 1]
            pairs[:, : passes + 1] = older
            state: list[Array] = [active, move, step, gradient, going]
            active, move, step, gradient, going = [each[going] for each in state]
    return found, settled
