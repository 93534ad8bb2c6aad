"""Recording, sweeping and importing, beside a plain NumPy loop."""

import subprocess
import sys
from functools import partial

import numpy as np

import gdviz as gd
from benchmarks.report import heading, seconds, versus


def plain_loop(x: np.ndarray, y: np.ndarray, alphas: list[float], steps: int) -> None:
    X, m = np.column_stack([np.ones(len(y)), x]), len(y)
    for alpha in alphas:
        theta, history = np.zeros(X.shape[1]), []
        for _ in range(steps):
            residuals = X @ theta - y
            gradient = X.T @ residuals / m
            history.append((theta, gradient, residuals @ residuals / (2 * m)))
            theta = theta - alpha * gradient


def recorded(x: np.ndarray, y: np.ndarray, alphas: list[float], steps: int) -> None:
    problem, options = gd.Regression(x, y), {"stop": None, "max_steps": steps}
    if len(alphas) == 1:
        traces = [gd.descend(problem, alpha=alphas[0], **options)]
    else:
        traces = list(gd.sweep(problem, alphas=alphas, **options).values())
    assert all(trace.steps == steps for trace in traces)


def main() -> None:
    heading("set-up and verdicts included", "gdviz", "baseline", "faster by")
    random, hundred = np.random.default_rng(7), np.geomspace(1e-4, 0.02, 100).tolist()
    for rows, features, alphas, steps in (
        (100, 1, [0.01], 2000),
        (100, 5, [0.01], 2000),
        (200_000, 5, [0.01], 2000),
        (100, 1, hundred, 2000),
        (100, 5, hundred, 2000),
    ):
        x = random.uniform(0, 3, (rows, features))
        case = x, x.sum(axis=1) + random.normal(size=rows), alphas, steps
        rounds = 21 if rows * len(alphas) == 100 else 2
        what = f"{'sweep of 100 α, ' * (len(alphas) > 1)}{steps:,} steps, {rows:,} × {features}"
        versus(what, *seconds(partial(recorded, *case), partial(plain_loop, *case), rounds=rounds))

    commands = (
        [sys.executable, "-c", code]
        for code in ("from gdviz import explore", "import matplotlib.pyplot, ipywidgets")
    )
    times = seconds(
        *(partial(subprocess.run, command, check=True) for command in commands), rounds=3
    )
    versus("loading `gd.explore`, beside pyplot and ipywidgets", *times)
