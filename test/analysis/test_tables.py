import math

from eca_ros.analysis.captions import styles
from eca_ros.analysis.statistics import Estimate
from eca_ros.analysis.tables import Table, figure, with_interval

TABLE = Table(["a_b", "50%"], [["[x](y) \\input{z}\n<b>|", figure(-0.5)]])


def test_latex_keeps_text_as_text():
    assert r"a\_b & 50\% \\" in TABLE.latex()
    assert r"{[}x](y) \textbackslash{}input\{z\} $<$b$>$$|$ & $-$0.5 \\" in TABLE.latex()


def test_markdown_keeps_text_as_text():
    assert TABLE.markdown().splitlines() == [
        r"| a\_b | 50% |",
        "| --- | --: |",
        r"| [x]\(y) \\input{z} \<b\>\| | −0.5 |",
    ]


def test_a_cell_says_when_only_some_runs_count():
    assert with_interval(Estimate(3, 1234.4, 0.00012345, 2), 5) == "1,234 [0.000123, 2] (n = 3)"
    assert with_interval(Estimate(0, math.nan), 5) == "–"


def test_an_agent_has_one_colour_in_every_figure():
    mine, eca, again = styles(["mine", "eca", "eca"])
    assert eca.color == again.color == styles(["eca"])[0].color != mine.color
    assert eca.dash != again.dash
    assert len(set(styles(["eca"] * 20))) == 20
