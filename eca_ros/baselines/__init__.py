"""Agents to compare against.

There are `chance`, a `human`, the scripted navigators (`reactive`, `frontier`), and the EEL paper's
strategies for its two games (`stripes`, `coverage`).
"""
