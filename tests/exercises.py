"""The lessons' exercises, inputs that their checks have never seen, and mistakes written by hand.

Nothing here comes from the checks: a mistake is an edit of the solution that the lesson prints.
"""

import re
from typing import NamedTuple

import nbformat
import numpy as np

import gdviz as gd
from gdviz.course.lessons import lessons


class Exercise(NamedTuple):
    title: str  # such as "03.1"
    kind: str
    given: str
    check: str
    solution: str


def _exercises():
    for path in lessons():
        cells = nbformat.read(path, as_version=4).cells
        places = [i for i, cell in enumerate(cells) if "exercise" in cell.metadata.get("tags", [])]
        for number, place in enumerate(places, 1):
            prompt, given, check, folded = (cell.source for cell in cells[place - 1 : place + 3])
            yield Exercise(
                f"{path.name[:2]}.{number}",
                re.match(rf"## Exercise {number}: (\w+)", prompt)[1],
                given,
                re.fullmatch(r"gd\.check\.(\w+)\(.*\)", check)[1],
                re.search(r"```python\n(.*)```", folded, re.DOTALL)[1],
            )


EXERCISES = list(_exercises())
SOLUTIONS = {each.check: each.solution for each in reversed(EXERCISES)}


def compiled(source, **more):
    space = {"np": np, "gd": gd, **more}
    before = set(space) | {"__builtins__"}
    exec(source, space)
    return space[next(name for name in reversed(space) if name not in before)]


def fresh(check, seed, variant=0):
    """New arguments. Two variants of a seed share their data and settings, and differ in θ."""
    data, own = np.random.default_rng(seed), np.random.default_rng([seed, variant, 1])
    m, n, steps = (int(data.integers(*span)) for span in [(4, 8), (1, 4), (3, 7)])
    X, y = np.column_stack([np.ones(m), data.normal(0, 1.5, (m, n))]), data.normal(1, 3, m)
    alpha, beta, ridge = data.uniform(0.03, 0.2), data.uniform(0.3, 0.9), data.uniform(0.5, 5)
    p, q, labels = data.uniform(0.5, 2), data.uniform(-1, 1), 1.0 * (np.arange(m) % 3 == 0)
    theta, pair, x = own.normal(0, 1, n + 1), own.normal(0, 1.5, 2), own.normal(0, 1.5)
    a, b, c = own.uniform(0.5, 2, 3) * own.choice([-1, 1], 3)
    gaps = np.where(np.arange(m) == seed % 5, np.nan, y)

    def J(t):
        return 2 * p * t[0] ** 2 + q * t[0] * t[1] + np.cosh(t[1])

    def gradient(t):
        t = np.asarray(t, float)
        return np.array([4 * p * t[0] + q * t[1], q * t[0] + np.sinh(t[1])]).reshape(t.shape)

    def level(t):
        return gradient(t) * 10.0 ** -(seed % 3 * 2.5)

    def slope(t):
        return p * t + np.sin(t) / 3 + q

    layer = [own.normal(0, 1, shape) for shape in [(3, 2), 3, 3]]
    rows = data.normal(0, 1, (m, 2))
    return {
        "slope": (lambda t: np.exp(t / 4) + 3 * p * t + q, x),
        "partials": (lambda t: np.arange(5, 5 + len(t)) @ t + np.prod(np.sin(t)) + q, theta),
        "step": (x, a, alpha),
        "walk": (slope, x, alpha, steps),
        "steps_needed": (slope, 3 * x, 3 * alpha, 10 ** (2 * q - 1), 5 * steps),
        "error_after": (x, 5 * alpha, 2 * p, steps),
        "descent": (gradient, pair, alpha, steps),
        "settle": (gradient, pair, alpha, 10 ** (q - 0.5), 3 * steps),
        "predict": (pair, X[:, 1]),
        "loss": (theta, X, y),
        "gradient": (theta, X, y),
        "fit": (X, y, alpha, steps),
        "standardize": (own.normal(3, 2, (m, n + 1)) * np.arange(1, n + 2),),
        "original_units": (theta, data.normal(2, 3, n), data.uniform(0.5, 4, n)),
        "batch_gradient": (theta, X, y, data.permutation(m)[: 1 + seed % 3]),
        "epoch": (theta, X, y, data.permutation(m), 1 + seed % 3, alpha),
        "adagrad": (level, pair, alpha, steps),
        "momentum": (gradient, pair, alpha, beta, steps),
        "adam": (level, pair, alpha, steps),
        "rmsprop": (level, pair, alpha, beta, steps),
        "newton_step": (x, a, b),
        "line_search": (J, gradient, pair, steps),
        "newton": (slope, lambda t: p + np.cos(t) / 3, x, 4 * alpha, steps),
        "moves": (2 * p, a, b),
        "multistart": (
            _WELLS[seed % 2],
            own.permutation([-1.5, 0.6, 1.9, -0.7])[:3].tolist(),
            0.03,
        ),
        "wave_gradient": (pair, X[:, 1], y),
        "probability": (theta, X),
        "logistic_gradient": (theta, X, labels),
        "logistic_loss": (theta, X, labels),
        "penalty": (theta, ridge),
        "best_step": (own.integers(1, 9, 12).astype(float).tolist(), 1 + seed % 4),
        "ridge_gradient": (theta, X, y, ridge),
        "forward": (*layer, c, rows),
        "backpropagation": (*layer, c, rows, labels),
        "network_step": (a, b, c, float(seed % 2), 5 * alpha),
        "fourth_gradient": (theta, X, y),
        "whole_rows": (np.where(own.random(X.shape) < 0.15, np.nan, X), gaps),
        "train": (X, gaps, alpha, steps),
    }[check]


_WELLS = [lambda t: t**4 - 3 * t**2 + t / 2, lambda t: t**4 - 3 * t**2 - t]


def _update(g, old="theta - alpha * {}"):
    """The mistakes in θ − αg, where the solution writes g so. C is any positive factor."""
    old = old.format(g)
    return {
        "sign": [(old, f"theta + C * alpha * {g}")],
        "scale": [(old, f"theta - C * alpha * {g}")],
        "overwritten": [(old, f"-alpha * {g}"), (old, f"alpha * {g}")],
        "no_gradient": [(old, f"theta {sign} alpha + 0 * ({g})") for sign in "+-"],
        "size_only": [(old, f"theta - alpha * abs({g})")],
        "brackets": [(old, f"(theta - alpha) * ({g})")],
        "frozen": [(old, f"theta + 0 * ({g})")],
    }


def _kept(counted=True):
    """The mistakes in keeping the points."""
    longer = ("):\n", "):\n    steps += 1\n")
    return {
        "aliasing": [
            ("return points", "return [points[-1] for _ in points]"),
            ("return points", "return points[:1] + [points[-1] for _ in points[1:]]"),
            ("return points", "return points[-1:] + points[1:]"),
            ("return points", "return points[1:] + points[-1:]"),
        ],
        "no_start": [
            ("return points", "return points[1:]"),
            *[("return points", "return points[1:]", *longer)] * counted,
        ],
        "last_only": [("return points", "return points[-1]")],
        "early_return": [("return points", "return points[:2]")],
        "count": [("return points", "return points[:-1]"), *[longer] * counted],
    }


def _times(old, scale=(), sign=True):
    return {
        "scale": [(old, f"C * np.array({old})"), *scale],
        **({"sign": [(old, f"-C * np.array({old})")]} if sign else {}),
    }


def _partials(old):
    """The mistakes in any gradient of the form Xᵀr/m."""
    g = f"({old})"
    first = "(np.arange(len(theta)) == 0)"
    partly = [(old, f"{g} * np.where({first}, {pair})") for pair in ("C, 1", "1, C")]
    return _times(old, partly) | {
        "intercept": [(old, f"{g}[1:]"), (old, f"{g} * ~{first}")],
        "no_x": [(old, f"[{g}[0] for _ in theta]")],
        "order": [(old, f"{g}[::-1]")],
        "no_axis": [(old, f"C * sum({g})")],
        "stale": [(old, f"np.cumsum({g})")],
    }


def _rule(step="theta - alpha *"):
    return _kept() | {
        "sign": [(step, "theta + C * alpha *")],
        "scale": [(step, "theta - C * alpha *")],
        "stale": [("gradient(theta)", "gradient(start)")],
    }


def _roots(s="s"):
    old = f"(np.sqrt({s}) + 1e-8)"
    return {
        "epsilon_under_root": [(old, f"np.sqrt({s} + 1e-8)")],
        "no_epsilon": [(old, f"np.sqrt({s})")],
        "no_root": [(old, f"({s} + 1e-8)")],
    }


def _jumps(old, slope, curvature, alpha=""):
    return {
        "sign": [(old, f"+ C * {alpha}{slope} / {curvature}")],
        "scale": [(old, f"- C * {alpha}{slope} / {curvature}")],
        "times_curvature": [(old, f"- {alpha}{slope} * {curvature}")],
        "inverted": [(old, f"- {alpha}{curvature} / {slope}")],
    }


_TANH = {
    "no_derivative": [("(1 - a**2)", "1")],
    "derivative_twice": [("(1 - a**2)", "(1 - np.tanh(a)**2)")],
    "wrong_derivative": [("(1 - a**2)", new) for new in ["a * (1 - a)", "(1 - a)", "(1 - a)**2"]],
}
_DESCENT = "theta = theta - alpha * gradient(theta)"
_FIT = "X.T @ (X @ theta - y) / len(y)"
_BATCH = "X[rows].T @ r / len(rows)"
_SOFT = "np.mean(np.logaddexp(0, z) - y * z)"
_ONES, _ZEROS = "y * np.logaddexp(0, -z)", "(1 - y) * np.logaddexp(0, z)"
_BOOK = "-np.mean(y * np.log({0}) + (1 - y) * np.log(1 - {0}))"
_STOP = "abs(g).max() <= tol"
_FALL = "0.0001 * alpha * (g @ g)"
_SQUARE = "s = beta * s + (1 - beta) * g**2"
_GAPS = "np.isnan(X).any(axis=1) | np.isnan(y)"
_SUM = "np.sum(residuals**2) / (2 * len(y))"
_STANDARD = "(X - X.mean(axis=0)) / X.std(axis=0)"
_WAVE = "r * a * x * np.cos(b * x)"


def _in_turn(order, partial):
    return f"theta = theta.copy()\n        for j in {order}: theta[j] -= alpha * ({partial})[j]"


# By check and by name: the ways to make that mistake, each as (old, new, old, new, …).
MISTAKES = {
    "slope": _times("rise / (2 * delta)")
    | {
        "brackets": [
            ("return rise", f"return {sign}C * ({height})")
            for sign in "+-"
            for height in ["J(theta)", "J(theta + delta)", "J(theta - delta)"]
        ]
    },
    "partials": {
        "scale": [("return slopes", "return C * np.array(slopes)")],
        "sign": [("return slopes", "return -C * np.array(slopes)")],
        "aliasing": [("theta - nudge", "theta + nudge")],
        "stale": [("return slopes", "return C * np.cumsum(slopes)")],
        "all_at_once": [
            ("delta * np.eye(len(theta))", new) for new in ["[delta]", "[delta] * len(theta)"]
        ],
        "early_return": [("    return slopes", "        return slopes")],
    },
    "step": _update("slope"),
    "walk": _update("slope(theta)")
    | _kept()
    | {
        "stale": [("slope(theta)", "slope(start)")],
        "restart": [
            ("theta - alpha * slope(theta)", f"start - alpha * slope({at})")
            for at in ("theta", "start")
        ],
    },
    "steps_needed": _update("gradient(theta)")
    | {
        "frozen": [],
        "stale": [
            ("* gradient(theta)", "* gradient(start)"),
            ("* gradient(theta)", "* gradient(start)", "gradient(theta)", "gradient(start)"),
        ],
        "restart": [
            ("theta - alpha * gradient(theta)", f"start - alpha * gradient({at})")
            for at in ("theta", "start")
        ],
        "no_size": [("abs(", "(")],
        "boundary": [("> tol", ">= tol")],
        "count": [("< max_steps", "<= max_steps")],
    },
    "error_after": {
        "sign": [("1 -", "1 +")],
        "times_steps": [("** steps", "* steps")],
        "brackets": [
            ("error * (1 - alpha * curvature)", "(error * (1 - alpha * curvature))"),
            ("alpha * curvature) ** steps", "(alpha * curvature) ** steps)"),
            (") ** steps", " ** steps)"),
        ],
        "size_only": [
            ("error * (1 - alpha * curvature)", "abs(error) * abs(1 - alpha * curvature)")
        ],
    },
    "descent": _update("gradient(theta)")
    | _kept()
    | {
        "frozen": [
            (_DESCENT, "pass; gradient(theta), alpha"),
            ("gradient(theta)", "gradient(theta) * [1, 0]"),
        ],
        "stale": [
            ("gradient(theta)", "gradient(start)"),
            (_DESCENT, "theta = start - alpha * gradient(start)"),
            ("gradient(theta)", "sum(map(gradient, points))"),
        ],
        "sequential": [
            (_DESCENT, _in_turn(order, "gradient(theta)")) for order in ("0, 1", "1, 0")
        ],
        "intercept": [("gradient(theta)", "gradient(theta) * [0, 1]")],
        "one_partial": [("gradient(theta)", f"gradient(theta)[{j}]") for j in (0, 1)],
        "order": [("gradient(theta)", "gradient(theta)[::-1]")],
    },
    "settle": _update("g")
    | _kept(counted=False)
    | {
        "reversed_test": [("<= tol", "> tol")],
        "any_partial": [(_STOP, "abs(g).min() <= tol")],
        "no_size": [(_STOP, "g.max() <= tol"), (_STOP, "abs(g.max()) <= tol")],
        "length": [(_STOP, "np.linalg.norm(g) <= tol")],
        "boundary": [("<= tol", "< tol")],
        "count": [
            ("return points", "return points[:-1]"),
            *(("range(max_steps)", f"range(max_steps {more})") for more in ("+ 1", "- 1")),
        ],
        "late_test": [
            (
                f"if {_STOP}:\n            break",
                "",
                "append(theta)",
                f"append(theta)\n        if {_STOP}: break",
            )
        ],
    },
    "predict": {
        "intercept": [("theta[0] + ", "")],
        "scale": [("theta[0] + theta[1] * x", "C * (theta[0] + theta[1] * x)")],
        "sign": [
            ("+", "-"),
            ("theta[0]", "-theta[0]"),
            ("theta[0] + theta[1] * x", "-C * (theta[0] + theta[1] * x)"),
        ],
        "order": [("theta[0] + theta[1]", "theta[1] + theta[0]")],
        "brackets": [("theta[0] + theta[1]", "(theta[0] + theta[1])")],
    },
    "loss": _times(_SUM)
    | {
        "intercept": [("X @ theta", "X[:, 1:] @ theta[1:]")],
        "squared_twice": [("**2)", "**2)**2")],
        "square_of_sum": [("residuals**2)", "residuals)**2"), (_SUM, "np.mean(residuals)**2 / 2")],
        "no_square": [
            ("residuals**2", new) for new in ["residuals", "2 * residuals", "abs(residuals)"]
        ],
        "no_sum": [("np.sum", ""), (_SUM, "residuals**2 / 2")],
        "broadcast": [
            ("- y", "- y[:, None]", "np.sum", "C * np.sum", "**2", f"**2, axis={axis}")
            for axis in (None, 0, 1)
        ],
    },
    "gradient": _partials("X.T @ r / len(y)")
    | {
        "broadcast": [
            ("- y", "- y[:, None]", "X.T", "C * X.T"),
            ("X.T @ r / len(y)", "[np.mean(r), *(C * np.mean(r) * X[:, 1:].sum(axis=0))]"),
        ],
        "no_sum": [("X.T @", "X.T *")],
    },
    "fit": _update(_FIT)
    | _kept()
    | {
        "stale": [("X @ theta", "X @ points[0]")],
        "sequential": [(f"theta = theta - alpha * {_FIT}", _in_turn("range(len(theta))", _FIT))],
        "no_x": [(_FIT, "np.mean(X @ theta - y)")],
    },
    "standardize": _times(
        _STANDARD, [("std(axis=0", "std(axis=0, ddof=1"), ("std", "var"), (" / X.std(axis=0)", "")]
    )
    | {
        "no_mean": [(" - X.mean(axis=0)", "")],
        "brackets": [("(X - X.mean(axis=0))", "X - X.mean(axis=0)")],
        "no_axis": [("axis=0", ""), ("std(axis=0", "std("), ("axis=0", "", "axis=0", "")],
        "wrong_axis": [("axis=0", "axis=1, keepdims=True") * 2],
    },
    "original_units": {
        "intercept": [("[intercept,", "[theta[0],"), ("[intercept, ", "[")],
        "sign": [("] -", "] +")],
        "old_slopes": [("slopes * mean", "theta[1:] * mean")],
        "divided_twice": [("slopes * mean", "slopes * mean / deviation")],
        "inverted": [("/ deviation", "* deviation"), ("*slopes]", "*slopes * deviation**2]")],
    },
    "batch_gradient": _partials(_BATCH)
    | {
        "all_rows": [("):\n", "):\n    rows = list(range(len(y) + 0 * len(rows)))\n")],
        "first_rows": [("):\n", "):\n    rows = list(range(len(rows)))\n")],
    },
    "epoch": _update(_BATCH)
    | _kept(counted=False)
    | {
        "short_batch": [("len(order), size", "len(order) // size * size, size")],
        "divisor": [("len(rows)", new) for new in ["size", "len(y)", "1"]],
        "overlap": [("len(order), size", "len(order)")],
        "first_rows": [("= order[", "= np.arange(len(y))[")],
        "all_rows": [("order[first : first + size]", "order")],
    },
    "momentum": _rule()
    | {
        "scale": [*_rule()["scale"], ("+ gradient", "+ (1 - beta) * gradient")],
        "no_beta": [("beta * v", "v")],
        "beta_on_gradient": [("beta * v + ", "v + beta * "), ("+ gradient", "+ beta * gradient")],
        "velocity_reset": [("        v =", "        v = 0\n        v =")],
        "late_velocity": [
            (
                "        theta = theta - alpha * v\n",
                "",
                "        v =",
                "        theta = theta - alpha * v\n        v =",
            )
        ],
    },
    "adagrad": _rule()
    | _roots()
    | {
        "reset": [("s + g**2", "g**2")],
        "no_square": [("g**2", "g"), ("g**2", "abs(g)")],
        "one_size": [("g**2", "sum(g**2)")],
    },
    "rmsprop": _rule()
    | _roots()
    | {
        "same_shares": [("(1 - beta)", "beta"), ("beta * s", "(1 - beta) * s")],
        "swapped_shares": [(_SQUARE, "s = (1 - beta) * s + beta * g**2")],
        "no_share": [("(1 - beta) * ", ""), (_SQUARE, "s = s + g**2")],
        "reset": [("beta * s + ", ""), (_SQUARE, "s = g**2")],
        "one_size": [("g**2", "sum(g**2)")],
    },
    "adam": _rule()
    | _roots("s_hat")
    | {
        "no_correction": [
            (" / (1 - 0.9**k)", ""),
            (" / (1 - 0.999**k)", ""),
            (" / (1 - 0.9**k)", "", " / (1 - 0.999**k)", ""),
        ],
        "no_power": [("**k", "") * 2],
        "k_from_zero": [("range(1, steps + 1)", "range(steps)")],
        "no_share": [("(1 - 0.999) * ", "")],
        "k_from_two": [("**k", "**(k + 1)") * 2],
        "stored_correction": [
            ("        theta = theta", f"        {kept}\n        theta = theta")
            for kept in ["u = u_hat", "s = s_hat", "u, s = u_hat, s_hat"]
        ],
    },
    "newton_step": _jumps("- slope / curvature", "slope", "curvature")
    | {"overwritten": [("theta - ", "-")], "brackets": [("theta - slope", "(theta - slope)")]},
    "newton": _jumps("- alpha * slope(theta) / bend", "slope(theta)", "bend", "alpha * ")
    | _kept()
    | {
        "stale_curvature": [("curvature(theta)", "curvature(start)")],
        "stale": [("slope(theta)", "slope(start)"), ("(theta)", "(start)") * 2],
    },
    "line_search": _kept()
    | {
        "alpha_kept": [
            ("theta), 1.0", "theta), alpha", "    points =", "    alpha = 1.0\n    points =")
        ],
        "one_halving": [("while", "if")],
        "any_fall": [(_FALL, "0"), (f"- {_FALL}", f"+ {_FALL}")],
        "wrong_fall": [("(g @ g)", "np.linalg.norm(g)"), ("0.0001 * alpha", "0.0001")],
    },
    "moves": {
        "sign": [("-a", "a")],
        "no_inner": [("-a * x", "a"), ("-a * x", "-a")],
        "no_amplitude": [("-a * x", "-x")],
        "wrong_variable": [("-a * x", "-a * b")],
    },
    "multistart": {
        "highest": [("<", ">")],
        "early_return": [("    return", "        return")],
        "last_only": [("run.loss < best.loss", "True")],
        "loss": [("best.theta", "best.loss")],
        "whole_run": [("best.theta", "best")],
        "start": [("best.theta", "best.thetas[0]")],
    },
    "wave_gradient": {
        "scale": [("np.array", "C * np.array")],
        "sign": [("np.array", "-C * np.array"), (_WAVE, f"-C * {_WAVE}")],
        "no_inner": [("a * x * np.cos", "a * np.cos")],
        "no_amplitude": [("a * x * np.cos", "x * np.cos")],
        "wrong_variable": [("a * x * np.cos", "a * b * np.cos")],
    },
    "probability": {
        "no_sigmoid": [("1 / (1 + np.exp(-z))", "z")],
        "backwards": [("-z", "z")],
        "brackets": [("(1 + np.exp(-z))", "1 + np.exp(-z)")],
    },
    "logistic_gradient": _partials("X.T @ (p - y) / len(y)")
    | {
        "no_sigmoid": [("p - y", "z - y")],
        "backwards": [("-z", "z")],
        "squared_error": [("(p - y)", "((p - y) * p * (1 - p))")],
        "rounded": [("p - y", "(p > 0.5) - y"), ("p - y", "(p >= 0.5) - y")],
    },
    "logistic_loss": _times(_SOFT)
    | {
        "log_zero": [(_SOFT, _BOOK.format("1 / (1 + np.exp(-z))"))],
        "lost_minus": [(_SOFT, f"-{_SOFT}"), (_SOFT, _BOOK[1:].format("1 / (1 + np.exp(-z))"))],
        "one_term": [(_SOFT, f"np.mean({term})") for term in (_ONES, _ZEROS)],
        "brackets": [(_SOFT, f"{sign}np.mean({_ONES} - {_ZEROS})") for sign in "+-"],
        "no_sigmoid": [(_SOFT, _BOOK.format("z"))],
    },
    "penalty": {
        "penalised_intercept": [("[1:]", "")],
        "scale": [("ridge * ", "C * ridge * ")],
        "square_of_sum": [(" ** 2)", ") ** 2")],
        "no_square": [(" ** 2", ""), ("theta[1:] ** 2", "abs(theta[1:])")],
        "no_sum": [("np.sum", "")],
        "one_weight": [("[1:]", "[1]")],
    },
    "best_step": {
        "no_patience": [("break", "pass")],
        "boundary": [(">= patience", "> patience"), (">= patience", ">= max(1, patience - 1)")],
        "ties": [("<", "<=")],
        "no_reset": [
            ("step - best", "sum(losses[k] >= min(losses[:k]) for k in range(1, step + 1))")
        ],
        "last_only": [("return best", "return step")],
        "loss": [("return best", "return losses[best]")],
        "count": [("return best", "return best + 1"), ("step - best", "step - best + (best == 0)")],
    },
    "ridge_gradient": {
        "penalised_intercept": [("[1:]", "") * 2],
        "shifted": [("gradient[1:]", "gradient")],
        "no_penalty": [("ridge * ", "0 * ridge * ")],
        "sign": [("+=", "-= C *"), ("return ", "return -C * ")],
        "scale": [("+=", "+= C *"), ("return ", "return C * ")],
    },
    "forward": {
        "no_activation": [("np.tanh", "")],
        "no_bias": [(" + b", "")],
        "brackets": [(" + b)", ") + b")],
        "wrong_activation": [("np.tanh(X @ W.T + b)", "1 / (1 + np.exp(-X @ W.T - b))")],
        "no_sigmoid": [("1 / (1 + np.exp(-(a @ v + c)))", "a @ v + c")],
    },
    "backpropagation": _TANH
    | {
        "sign": [("(p - y)", "C * (y - p)")],
        "scale": [("(p - y)", "C * (p - y)")],
        "no_weight": [("delta, v)", "delta, [1, 1, 1])")],
        "squared_error": [("(p - y)", "(p - y) * p * (1 - p)")],
        "transposed": [("hidden.T @ X", "X.T @ hidden")],
    },
    "network_step": _TANH
    | {
        "order": [("return w, v", "return v, w")],
        "updated_early": [("delta * v *", "delta * (v - alpha * delta * a) *")],
        "sign": [("- alpha", "+ C * alpha") * 2],
        "scale": [("- alpha", "- C * alpha") * 2],
    },
    "fourth_gradient": _partials("X.T @ r**3 / len(y)")
    | {
        "wrong_power": [("**3", f"**{power}") for power in (1, 2, 4)],
        "brackets": [
            ("X.T @ r**3", "(X.T @ r)**3"),
            ("X.T @ r**3 / len(y)", "(X.T @ r / len(y))**3"),
        ],
    },
    "whole_rows": {
        "only_y": [(_GAPS, "np.isnan(y)")],
        "only_X": [(" | np.isnan(y)", "")],
        "both": [("|", "&")],
        "inverted": [("~", "")],
        "mask": [("np.arange(len(y))[~gaps]", "~gaps")],
        "no_gap_found": [(_GAPS, "(X == np.nan).any(axis=1) | (y == np.nan)")],
    },
    "train": _kept()
    | {
        "gaps": [("X[keep], y[keep]", "X, y")],
        "frozen": [("- alpha", "- 0 * alpha")],
        "zeros": [("X[keep], y[keep]", "X, np.where(keep, y, 0)")],
        "sign": [("- alpha", "+ C * alpha")],
        "scale": [("- alpha", "- C * alpha")],
    },
}


def edited(check, edit):
    source = SOLUTIONS[check]
    for old, new in zip(edit[::2], edit[1::2], strict=True):
        assert old in source, (check, old)
        source = source.replace(old, new, 1)
    return source
