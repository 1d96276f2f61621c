"""The half of `eca` that thinks in space. Start at `system`, and then `motivation`.

`body_schema`, `calibration` and `approaches` learn what the actions do. `bundles` learns the kinds
of phenomena, and `simulation` predicts from them. `places`, `sources` and `memory` are the lasting
map, `localization` finds the body in it, and `vision` tracks what is seen from afar. `motivation`
is the objective, `attempts` says when to feel first, `planning` searches for the best route, and
`selection` enacts it.
"""
