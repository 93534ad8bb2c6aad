"""A teacher's commands and a check of their own, each beside the nearest other way to do it."""

import subprocess
import sys
import tempfile
from functools import partial
from itertools import count
from pathlib import Path

import nbformat
import numpy as np

import gdviz as gd
from benchmarks.report import heading, seconds, versus
from gdviz.course.lessons import lessons

OWN = [
    "import gdviz as gd",
    'gd.explore("(x - 1)^2 + 3(y + x)^2", (3, 2))',
    "gd.plot(gd.descend(gd.Logistic(*gd.datasets.moons()), max_steps=300))",
]
_NUMBERS = count()


def run(folder: Path, program: str, *arguments: object) -> None:
    """`{}` in an argument becomes a number that no earlier call has had."""
    number, program = next(_NUMBERS), str(Path(sys.executable).with_name(program))
    command = [program, *(str(each).format(number) for each in arguments)]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)


def homework(folder: Path) -> None:
    """The peer is the next step of the recipe, which reads and writes the same notebooks."""
    for name, numbers in (("one", [3]), ("all", [*range(1, 10), *range(11, 17)])):
        run(folder, "gdviz", "homework", ".", name, *numbers)
        ours = partial(run, folder, "gdviz", "homework", ".", "week{}", *numbers)
        peer = partial(run, folder, "nbgrader", "generate_assignment", name, "--force")
        what = f"`gdviz homework`, {name} of the lessons; `nbgrader generate_assignment`"
        versus(what, *seconds(ours, peer, rounds=3))


def export(folder: Path) -> None:
    cells = [nbformat.v4.new_code_cell(code) for code in OWN]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), folder / "own.ipynb")
    run(folder, "gdviz", "export", "warm", "own.ipynb", "--lite")  # fills the cache of downloads
    for what, given in (("one small notebook", ["own.ipynb"]), ("the course", lessons())):
        pages = "--to=html", "--execute", "--output-dir=pages{}", *given
        jobs = (
            partial(run, folder, "gdviz", "export", "site{}", *given),
            partial(run, folder, "jupyter-nbconvert", *pages),
            partial(run, folder, "gdviz", "export", "site{}", *given, "--lite"),
        )
        ours, peer, lite = seconds(*jobs, rounds=1, warm=False)
        versus(f"`gdviz export`, {what}; `nbconvert --execute`", ours, peer)
        versus("the same with `--lite`", lite, peer)


def own_check(rows: int, cases: int) -> None:
    """The peer is a loop of `assert_allclose`, which names no mistake."""

    def right(theta, X, y):
        return X.T @ (X @ theta - y) / len(y)

    def summed(theta, X, y):
        return X.T @ (X @ theta - y)

    random = np.random.default_rng(0)
    given = [tuple(random.normal(size=s) for s in (5, (rows, 5), rows)) for _ in range(cases)]
    mistakes = {"Check the sign.": "sign", "Divide by m.": summed}

    def plain() -> None:
        for case in given:
            np.testing.assert_allclose(right(*case), right(*case))

    check = gd.check.make(right, given, mistakes)
    jobs = {
        "`gd.check.make`": partial(gd.check.make, right, given, mistakes),
        "a right answer": partial(check, right),
        "a named mistake": partial(check, summed),
        "an unknown mistake": partial(check, lambda theta, X, y: X.T @ (X @ theta) + y[0]),
    }
    *ours, peer = seconds(*jobs.values(), plain)
    for what, time in zip(jobs, ours, strict=True):
        versus(f"{what}, {cases} cases of {rows:,} rows; `assert_allclose`", time, peer)


def large_answer() -> None:
    x = np.random.default_rng(0).normal(size=(500, 500))
    check = gd.check.make(lambda x: x**2, [(x,)], {"Look at your factors.": "scale"})
    times = seconds(partial(check, lambda x: x**3), partial(np.allclose, x**3, x**2))
    versus("an unknown mistake in an answer of 500 × 500; `allclose`", *times)


def main() -> None:
    heading("ours; the peer", "gdviz", "peer", "as fast")
    own_check(3, 3)
    own_check(10_000, 100)
    large_answer()
    with tempfile.TemporaryDirectory() as folder:
        homework(Path(folder))
        export(Path(folder))
