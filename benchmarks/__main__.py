"""Run every benchmark, or those that are named: `python -m benchmarks [NAME...]`."""

import argparse
import os
import pkgutil
import subprocess
import sys
from pathlib import Path


def main() -> int:
    """Run each in a process of its own, so that none warms up or weighs down the next."""
    folder = Path(__file__).parent
    known = [each.name for each in pkgutil.iter_modules([str(folder)]) if each.name[0] != "_"]
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(known))
    names = parser.parse_args().names or known
    if strangers := [name for name in names if name not in known]:
        parser.error(f"unknown benchmark {strangers[0]!r}; choose from {', '.join(known)}")
    failed = []
    for name in names:
        print(f"\n## {name}\n", flush=True)
        command = [sys.executable, "-c", f"from benchmarks.{name} import main; main()"]
        if subprocess.run(command, cwd=folder.parent, check=False).returncode:
            failed.append(name)
        spent = os.times()
        print(f"\n{spent.children_user + spent.children_system:.0f} CPU seconds so far", flush=True)
    if failed:
        needs = "`make bench` installs the peers, but not the `chromium` that `lab` needs."
        print(f"\nFailed: {', '.join(failed)}. {needs}", file=sys.stderr)
    return int(bool(failed))


if __name__ == "__main__":
    sys.exit(main())
