"""The `eca` command: it parses, calls and prints.

`main` picks the module that is named after a command. `view` draws a run in the terminal.
"""
