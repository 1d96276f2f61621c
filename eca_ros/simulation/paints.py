"""The simulators' colours and lights, as shares of red, green and blue."""

PAINTS = {
    "red": (0.8, 0.1, 0.1),
    "orange": (0.95, 0.45, 0.05),
    "yellow": (0.9, 0.85, 0.1),
    "green": (0.1, 0.7, 0.15),
    "cyan": (0.1, 0.75, 0.75),
    "blue": (0.1, 0.2, 0.8),
    "purple": (0.45, 0.1, 0.7),
    "pink": (0.95, 0.2, 0.7),
}
LIGHTS = {"day": (1.0, 1.0, 1.0), "dim": (0.2, 0.2, 0.2), "warm": (1.0, 0.72, 0.42)}
