"""EEL's coverage game, on the Lorenz system or a user's own signal. Start at `coverage`."""
