"""Many runs at once, and our worlds as Gymnasium environments (`environments`).

A sweep goes from `sweep_file` through `design` to `trial`s, which `workers` run. `journal` keeps
them for resuming, and `results` pools them.
"""
