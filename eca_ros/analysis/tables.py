"""Tables for papers, as LaTeX and Markdown. A cell's text stays text in both."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

from eca_ros.analysis.statistics import Estimate

_MINUS = "−"
_LATEX = str.maketrans(
    {
        **{special: f"\\{special}" for special in "&%$#_{}"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": "$<$",
        ">": "$>$",
        "|": "$|$",
        _MINUS: "$-$",
        "–": "--",
    }
)


class Table(NamedTuple):
    """Cells of text. The first `names` columns name a row, and the others hold figures."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    names: int = 1

    def latex(self) -> str:
        """Return a `tabular` with the rules of the booktabs package."""
        header, *rows = (
            " & ".join(_one_line(cell).translate(_LATEX) for cell in row) + r" \\"
            for row in (self.header, *self.rows)
        )
        # LaTeX would read either of these as an option of the command before.
        header, *rows = (re.sub(r"^([\[*])", r"{\1}", row) for row in (header, *rows))
        columns = "l" * self.names + "r" * (len(self.header) - self.names)
        top = [r"% Needs \usepackage{booktabs}", rf"\begin{{tabular}}{{{columns}}}", r"\toprule"]
        return "\n".join([*top, header, r"\midrule", *rows, r"\bottomrule", r"\end{tabular}", ""])

    def markdown(self) -> str:
        """Return a pipe table."""
        header, *rows = (
            [re.sub(r"([\\`*_<>|&~$!]|(?<=\])[(\[])", r"\\\1", _one_line(cell)) for cell in row]
            for row in (self.header, *self.rows)
        )
        rule = ["---"] * self.names + ["--:"] * (len(header) - self.names)
        return "".join(f"| {' | '.join(row)} |\n" for row in (header, rule, *rows))

    def texts(self) -> dict[str, str]:
        """Return both, by their files' suffixes."""
        return {"tex": self.latex(), "md": self.markdown()}


def figure(number: float) -> str:
    """Return a number to three significant digits, or whole if it has more."""
    if not math.isfinite(number):
        return "–"
    text = f"{number:,.0f}" if 100 <= abs(number) < 1e15 else f"{number + 0:.3g}"
    return re.sub("^-", _MINUS, text)


def with_interval(found: Estimate, runs: int) -> str:
    """Return a mean with its interval, and how many of the `runs` it is of if not all."""
    text = figure(found.mean)
    if math.isfinite(found.low):
        text += f" [{figure(found.low)}, {figure(found.high)}]"
    return text if found.n in {0, runs} else f"{text} (n = {found.n:,})"


def _one_line(text: str) -> str:
    return " ".join("".join(each if each.isprintable() else " " for each in text).split())
