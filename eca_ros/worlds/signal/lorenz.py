"""The Lorenz system, EEL's eq. 10."""

from collections.abc import Iterable

State = tuple[float, float, float]


def lorenz_z(
    start: State, steps: Iterable[float], *, sigma: float, rho: float, beta: float
) -> list[float]:
    """Return z before each of the time `steps`, by the classical Runge-Kutta method."""
    x, y, z = start
    samples = []
    # The four stages are written out: as calls they take twice as long.
    for dt in steps:
        samples.append(z)
        half, sixth = dt / 2, dt / 6
        x1, y1, z1 = sigma * (y - x), x * (rho - z) - y, x * y - beta * z
        u, v, w = x + half * x1, y + half * y1, z + half * z1
        x2, y2, z2 = sigma * (v - u), u * (rho - w) - v, u * v - beta * w
        u, v, w = x + half * x2, y + half * y2, z + half * z2
        x3, y3, z3 = sigma * (v - u), u * (rho - w) - v, u * v - beta * w
        u, v, w = x + dt * x3, y + dt * y3, z + dt * z3
        x4, y4, z4 = sigma * (v - u), u * (rho - w) - v, u * v - beta * w
        x += sixth * (x1 + 2 * x2 + 2 * x3 + x4)
        y += sixth * (y1 + 2 * y2 + 2 * y3 + y4)
        z += sixth * (z1 + 2 * z2 + 2 * z3 + z4)
    return samples
