"""Whether acting on the predictions beats the better of acting on everyone and on no one."""

from logitcheck.analysis.formats import round_percent
from logitcheck.analysis.messages.message import Statement
from logitcheck.analysis.messages.verdicts import NewUsefulness, Usefulness
from logitcheck.analysis.resampling.curves import Benefit

# A loss is harm if it passes this share of what perfect predictions would gain at the overall risk.
# Without such a floor, four false alarms in a thousand can be a significant loss.
LEAST_HARM = 0.02


def usefulness(benefits: dict[float, Benefit], risk: float, users_own: bool, new_data: bool) -> Statement:
    """`users_own` says whether the user set the thresholds."""
    gains = {threshold: each.gain for threshold, each in benefits.items()}
    # Times 1 − threshold, a gain is the same whichever level is the event.
    harmful = [
        at
        for at, gain in gains.items()
        if gain.high < 0 and -gain.value * (1 - at) > LEAST_HARM * risk * (1 - risk)
    ]
    helpful = [at for at, gain in gains.items() if gain.low > 0]
    if harmful:
        message, shown = NewUsefulness.harms if new_data else Usefulness.harms, harmful
    elif helpful:
        message, shown = NewUsefulness.helps if new_data else Usefulness.helps, helpful
    elif users_own and all(gain.high <= 1e-12 for gain in gains.values()):
        message, shown = NewUsefulness.useless if new_data else Usefulness.useless, list(gains)
    else:
        message, shown = NewUsefulness.unsure if new_data else Usefulness.unsure, list(gains)
    middle = list(gains)[len(gains) // 2]  # the one that page one counts people at
    at = middle if middle in shown else shown[0]
    whose = Usefulness.own if users_own else Usefulness.ours
    return message(
        rule=whose(count=len(shown), risks=list(map(round_percent, shown))),
        threshold=round_percent(at),
        gain=gains[at].scaled(1000),
    )
