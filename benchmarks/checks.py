"""How long a learner waits for a check, and for the figure under it."""

from functools import partial

from exercises import EXERCISES, MISTAKES, compiled, edited

import gdviz as gd
from benchmarks.report import heading, ms, row, seconds

ENDLESS = "def f(*given):\n    while True:\n        pass"


def main() -> None:
    times: dict[str, list[float]] = {}
    for name, solution in {each.check: each.solution for each in EXERCISES}.items():
        check, last = (
            getattr(gd.check, name),
            [edit for edits in MISTAKES[name].values() for edit in edits][-1],
        )
        right = compiled(solution)
        jobs = {
            "a right answer": partial(check, right),
            "a known mistake": partial(check, compiled(edited(name, last), C=2)),
            "an endless loop": partial(check, compiled(ENDLESS)),
            "the figure after a pass, with its still": lambda check=check, right=right: (
                check(right).figure().picture().figure.png()
            ),
        }
        for what, time in zip(jobs, seconds(*jobs.values(), rounds=1), strict=True):
            times.setdefault(what, []).append(time)
    heading("over all the checks", "median", "slowest")
    for what, each in times.items():
        row(what, ms(sorted(each)[len(each) // 2]), ms(max(each)))
