"""How `eca demo` and `eca run` end: with the report, or at once after Ctrl-C."""

import shlex

from eca_ros.cli.analyze import print_summary
from eca_ros.cli.main import INTERRUPTED
from eca_ros.cli.output import complain
from eca_ros.cli.run_setup import RunSetup
from eca_ros.enaction.text import printable


def conclude(setup: RunSetup, *, interrupted: bool) -> int:
    """Write the report of the run's bag, print its scores, and return the exit status."""
    if interrupted:
        complain(f"stopped; for the report, type: eca analyze {shlex.quote(str(setup.bag))}")
        return INTERRUPTED
    from eca_ros.analysis.report import write_report

    summary = write_report(setup.bag, setup.report)
    print_summary(summary, setup.json)
    if not setup.json:
        print(printable(f"Bag: {setup.bag}"))
    return 0
