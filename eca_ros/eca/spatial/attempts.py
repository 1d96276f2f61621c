"""Whether to feel before acting: the value of the information, against what the feeling costs."""

from __future__ import annotations

from typing import NamedTuple

from eca_ros.eca.spatial.approaches import Approach, Probe
from eca_ros.eca.spatial.simulation import Belief, Forecast, Simulation


class Attempt(NamedTuple):
    """An approach as it would be made under some belief: after a feeling, if that pays."""

    forecast: Forecast
    probe: Probe | None
    time: int
    loss: float
    risk: float
    """How near it comes to needing a feeling, from 0 to 1."""


def attempt(
    simulation: Simulation, belief: Belief, approach: Approach, *, caution: float, feeling: bool
) -> Attempt:
    """Feel first if the harm and the time that it may save outweigh what it costs.

    `caution` is the extra weight of that harm. Without `feeling`, it never feels first.
    """
    forecast, price = simulation.forecast(belief, approach.action), simulation.approaches.price
    time, loss = len(approach.heading.turns) + 1, approach.heading.loss + forecast.toll
    wasted, stake = 0.0 if forecast.toll else 1 - forecast.success, 0.0
    for probe in approach.probes if feeling else ():
        cost = probe.loss + price * probe.time
        unfelt = simulation.unfelt(belief, approach.action, probe.action)
        stake = (1 + caution) * max(forecast.loss - unfelt, 0) + price * wasted
        if stake > cost:
            information = simulation.information(belief, approach.action, probe.action)
            if stake * information > cost:
                if forecast.success < 0.5:
                    # It goes on only where the feeling shows a way.
                    forecast = forecast._replace(
                        success=forecast.success * information,
                        passing=forecast.passing * information,
                    )
                else:
                    loss += forecast.loss * (1 - information)
                return Attempt(forecast, probe, time + probe.time, loss + probe.loss, 1.0)
    risk = min(stake / price, 1) if approach.probes and stake > price / 10 else 0.0
    return Attempt(forecast, None, time, loss + forecast.loss, risk)
