"""Right answers that look nothing like the printed solutions."""

import math

import pytest
from exercises import SOLUTIONS, compiled

import gdviz as gd

STYLES = {
    "slope": "def f(g, t): return (g(t + 1e-7) - g(t)) * 1e7",
    "partials": """
def f(g, t):
    for j in range(len(t)):
        moved = list(t)
        moved[j] += 1e-6
        yield (g(np.array(moved)) - g(t)) / 1e-6""",
    "step": "def f(t, s, a):\n    t -= s * a\n    return [t]",
    "walk": "def f(s, t, a, n): return [t] + (f(s, t - a * s(t), a, n - 1) if n else [])",
    "steps_needed": """
def f(g, t, a, tol, most):
    n = 0
    while True:
        if n == most or -tol <= g(t) <= tol:
            return n
        t, n = t - a * g(t), n + 1""",
    "error_after": "def f(e, a, c, n):\n    for _ in range(n): e -= a * c * e\n    return e",
    "descent": """
def f(g, t, a, n):
    table = np.zeros((n + 1, 2))
    table[0] = t
    for k in range(n):
        table[k + 1] = table[k] - a * g(table[k])
    return table""",
    "settle": """
def f(g, t, a, tol, most):
    path = [list(t)]
    while len(path) <= most and any(abs(p) > tol for p in g(path[-1])):
        path.append([x - a * p for x, p in zip(path[-1], g(path[-1]))])
    return path""",
    "predict": "def f(t, xs): return [t[0] + t[1] * x for x in xs]",
    "loss": "def f(t, X, y):\n    e = X @ t[:, None] - y[:, None]\n    return e.T @ e / 2 / len(X)",
    "gradient": "def f(t, X, y): return [np.mean((X @ t - y) * x) for x in X.T]",
    "fit": """
def f(X, y, a, n):
    t, out = np.zeros((X.shape[1], 1)), []
    for _ in range(n + 1):
        out.append(t.copy())
        t -= a / len(y) * X.T @ (X @ t - y[:, None])
    return out""",
    "standardize": "def f(X): return np.array([(c - np.mean(c)) / np.std(c) for c in X.T]).T",
    "original_units": "def f(t, mu, s): \n    t[1:] /= s\n    t[0] -= t[1:] @ mu\n    return t",
    "batch_gradient": """
def f(t, X, y, rows):
    return np.mean([X[i] * (X[i] @ t - y[i]) for i in rows], 0)""",
    "epoch": """
def f(t, X, y, order, size, a):
    yield t
    left = list(order)
    while left:
        batch, left = left[:size], left[size:]
        t = t - a * sum(X[i] * (X[i] @ t - y[i]) for i in batch) / len(batch)
        yield t""",
    "adagrad": """
def f(g, t, a, n):
    path, seen = [t], []
    for _ in range(n):
        seen.append(g(path[-1]))
        path.append(path[-1] - a * seen[-1] / (np.linalg.norm(seen, axis=0) + 1e-8))
    return path""",
    "momentum": """
def f(g, t, a, b, n):
    path = [t, t]
    for _ in range(n):
        path.append(path[-1] - a * g(path[-1]) + b * (path[-1] - path[-2]))
    return path[1:]""",
    "adam": """
def f(g, t, a, n):
    t, m, v, path = list(t), [0, 0], [0, 0], [tuple(t)]
    for k in range(n):
        for j, p in enumerate(g(t)):
            m[j] += 0.1 * (p - m[j])
            v[j] += 0.001 * (p * p - v[j])
            root = math.sqrt(v[j] / (1 - 0.999 ** (k + 1)))
            t[j] -= a * m[j] / (1 - 0.9 ** (k + 1)) / (root + 1e-8)
        path.append(tuple(t))
    return path""",
    "rmsprop": """
def f(g, t, a, b, n):
    path, s = [t], 0
    for _ in range(n):
        s += (1 - b) * (g(path[-1]) ** 2 - s)
        path.append(path[-1] - a * g(path[-1]) / (s**0.5 + 1e-8))
    return np.array(path)""",
    "newton_step": "def f(t, s, c): return (c * t - s) / c",
    "line_search": """
def f(J, grad, t, n):
    path = [t]
    for _ in range(n):
        g = grad(t)
        a = next(a for k in range(60) if J(t - (a := 0.5**k) * g) - J(t) <= -a * sum(g**2) / 1e4)
        path.append(t := t - a * g)
    return path""",
    "newton": "def f(s, c, t, a, n): return [t] + [t := t - a * s(t) / c(t) for _ in range(n)]",
    "moves": "def f(x, a, b): return [math.exp(-b * x), -x * a / math.e ** (b * x)]",
    "multistart": """
def f(p, starts, a):
    return min((gd.descend(p, s, a) for s in starts), key=lambda r: r.loss).theta""",
    "wave_gradient": """
def f(t, xs, ys):
    a, b = t
    rows = [(a * math.sin(b * x) - y, x) for x, y in zip(xs, ys)]
    return np.mean([(r * math.sin(b * x), r * a * x * math.cos(b * x)) for r, x in rows], 0)""",
    "probability": "def f(t, X): return (1 + np.tanh(X @ t[:, None] / 2)) / 2",
    "logistic_gradient": """
def f(t, X, y):
    return sum(x * (1 / (1 + math.exp(-x @ t)) - c) for x, c in zip(X, y)) / len(y)""",
    "logistic_loss": """
def f(t, X, y):
    p = np.clip(1 / (1 + np.exp(-X @ t)), 1e-15, 1 - 1e-15)
    return -np.mean(y * np.log(p) + (1 - y) * np.log(1 - p))""",
    "penalty": "def f(t, r): return r / 2 * (t @ t - t[0] ** 2)",
    "best_step": """
def f(losses, patience):
    for end in range(1, len(losses) + 1):
        best = np.argmin(losses[:end])
        if end - best > patience:
            break
    return best""",
    "ridge_gradient": "def f(t, X, y, r): return (X @ t - y) @ X / len(y) + r * np.r_[0, t[1:]]",
    "forward": """
def f(W, b, v, c, X):
    return [1 / (1 + math.exp(-v @ np.tanh(W @ x + b) - c)) for x in X]""",
    "backpropagation": """
def f(W, b, v, c, X, y):
    dW, db, dv, dc = [[0, 0] for _ in b], [0] * 3, [0] * 3, 0
    for x, label in zip(X, y):
        a = [math.tanh(W[j][0] * x[0] + W[j][1] * x[1] + b[j]) for j in range(3)]
        d = (1 / (1 + math.exp(-sum(v * a) - c)) - label) / len(y)
        dc += d
        for j in range(3):
            dv[j] += d * a[j]
            db[j] += d * v[j] * (1 - a[j] ** 2)
            for k in range(2):
                dW[j][k] += d * v[j] * (1 - a[j] ** 2) * x[k]
    return [dW, db, dv, dc]""",
    "network_step": """
def f(w, v, x, y, a):
    d = 1 / (1 + math.exp(-v * math.tanh(w * x))) - y
    return (w, v) - a * d * np.array([v * x / math.cosh(w * x) ** 2, math.tanh(w * x)])""",
    "fourth_gradient": "def f(t, X, y): return np.mean(X.T * (X @ t - y) ** 3, axis=1)",
    "whole_rows": "def f(X, y): return np.where(~np.isnan(X.sum(axis=1) + y))",
    "train": """
def f(X, y, a, n):
    t = [np.zeros(len(X.T))]
    for _ in range(n):
        t.append(t[-1] - a * np.nanmean(X.T * (X @ t[-1] - y), axis=1))
    return t""",
}


@pytest.mark.parametrize("name", SOLUTIONS)
def test_another_style_passes_and_drives_the_figure(name):
    f = compiled(STYLES[name], math=math)
    feedback = getattr(gd.check, name)(f)
    assert feedback.passed, feedback
    assert not feedback.figure().scene.table().error
