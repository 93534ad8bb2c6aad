"""Right and wrong ways to write the loops."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gdviz.course import check

RIGHT = "right"
FLOATS = "t = np.array(start, dtype=float)"
STEP = "t = t - alpha * gradient(t)"
IN_PLACE = "t -= alpha * gradient(t)"
EACH = "for j in range(2): t[j] -= alpha * "


def verdict(feedback):
    assert feedback.attempted
    return RIGHT if feedback.passed else feedback.mistake


def compiled(source):
    space = {"np": np}
    exec(source, space)
    return space["f"]


def loop(before, update, first="[t.copy()]", save="t.copy()", steps="steps", beta=""):
    return compiled(f"""
def f(gradient, start, alpha, {beta} steps):
    {before}
    points = {first}
    for k in range({steps}):
        {update}
        points.append({save})
    return points
""")


@pytest.mark.parametrize(
    ("expected", "parts"),
    [
        (RIGHT, ("t = start", STEP, "[t]", "t")),
        (RIGHT, (FLOATS, IN_PLACE)),
        (RIGHT, ("t = start.astype(float)", IN_PLACE, "[tuple(t)]", "t.tolist()")),
        (RIGHT, ("t = start.reshape(-1, 1)", STEP, "[start]")),
        (RIGHT, ("t = list(start)", "t = [a - alpha * g for a, g in zip(t, gradient(t))]")),
        (RIGHT, ("t = start.astype(np.float32)", IN_PLACE)),
        ("sign", (FLOATS, "t += alpha * gradient(t)")),
        ("sign", (FLOATS, "t = t + gradient(t)")),
        ("scale", (FLOATS, "t = t - gradient(t)")),
        ("scale", (FLOATS, "t = t - alpha * gradient(t) / len(t)")),
        ("scale", (FLOATS, "t = t - 0.1 * gradient(t)")),
        ("broadcast", ("t = start.reshape(-1, 1)", "t = t - alpha * gradient(t).ravel()")),
        ("broadcast", (FLOATS, "t -= alpha * gradient(t).reshape(-1, 1)")),
        ("sequential", (FLOATS, EACH + "gradient(t)[j]")),
        (None, ("t = np.array(start)", EACH + "gradient(t)[j]")),
        ("sequential", (FLOATS, "for j in (1, 0): t[j] -= alpha * gradient(t)[j]")),
        ("intercept", (FLOATS, "t[1:] -= alpha * gradient(t)[1:]")),
        ("aliasing", (FLOATS, IN_PLACE, "[t]", "t")),
        ("aliasing", (FLOATS, IN_PLACE, "[start]", "t")),
        ("aliasing", (FLOATS, IN_PLACE, "[t]")),
        (None, (FLOATS, IN_PLACE, "[]", "t")),
        ("aliasing", (FLOATS, IN_PLACE, "[t[:]]", "t[:]")),
        ("aliasing", ("t = start", IN_PLACE, "[t]", "t")),
        (None, (FLOATS, "t += alpha * gradient(t)", "[t]", "t")),
        ("aliasing", (FLOATS, "t = points[-1]; " + IN_PLACE)),
        ("integer", ("t = np.array(start)", IN_PLACE)),
        ("integer", ("t = np.array(start)", "t[:] = t - alpha * gradient(t)")),
        ("integer", ("t = np.array(start, dtype=int)", "t[:] = t - alpha * gradient(t)")),
        ("integer", ("t = np.array([0, 0])", IN_PLACE)),
        ("integer", ("t = start; g = np.zeros_like(t)", "g[:] = gradient(t); t = t - alpha * g")),
        ("stale", (FLOATS + "; g = gradient(t)", "t = t - alpha * g")),
        ("stale", (FLOATS, "t = t - alpha * gradient(start)")),
        ("stale", (FLOATS, "t = start - alpha * gradient(start)")),
        ("stale", (FLOATS + "; g = 0", "g += gradient(t); t = t - alpha * g")),
        ("frozen", (FLOATS, "t - alpha * gradient(t)")),
        ("overwritten", (FLOATS, "t = alpha * gradient(t)")),
        (None, (FLOATS, "t = t - alpha / (k + 1) * gradient(t)")),
        ("unused", (FLOATS, STEP, "[t]", "t", "4")),
        ("unused", ("t = np.zeros(2)", STEP)),
        (None, (FLOATS, "t = t * alpha * gradient(t) * np.nan")),
    ],
)
def test_descent(expected, parts):
    assert verdict(check.descent(loop(*parts))) == expected


def test_a_generator_passes():
    def descent(gradient, theta, alpha, steps):
        for _ in range(steps + 1):
            yield theta
            theta = theta - alpha * gradient(theta)

    assert check.descent(descent).passed


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"first": "[]"}, ["3 points", "4 points", "The start is left out"]),
        ({"steps": "steps - 1"}, ["3 points", "4 points", "The last point is missing"]),
        ({"first": "[]", "steps": "steps + 1"}, ["In the first point", "must be the start"]),
    ],
)
def test_a_wrong_count_is_said_plainly(change, words):
    assert all(part in check.descent(loop(FLOATS, STEP, **change)).message for part in words)


def test_a_message_speaks_as_lesson_04_does():
    assert check.descent(loop(FLOATS, EACH + "gradient(t)[j]")).message.splitlines()[:4] == [
        "Not yet. After step 1, your θ₂ is 0.65, but it should be 0.6.",
        "The inputs were:",
        "    gradient = [2θ₁ + θ₂, θ₁ + 2θ₂]",
        "    start = [2, 1]",
    ]


def test_a_list_that_is_kept_between_calls_is_named_however_often_it_is_checked():
    points = []

    def descent(gradient, theta, alpha, steps):
        points.append(theta)
        for _ in range(steps):
            points.append(points[-1] - alpha * gradient(points[-1]))
        return points

    assert {check.descent(descent).mistake for _ in range(40)} == {"history"}


def test_a_wrong_sign_is_drawn_climbing_beside_the_right_path():
    player = check.descent(loop(FLOATS, "t = t + alpha * gradient(t)")).figure()
    assert player.trace["yours"].thetas[1].tolist() == [2.5, 1.4]
    assert player.trace["right"].thetas[1].tolist() == [1.5, 0.6]
    assert player.scene.table().verdicts[0].brief == "J goes from 7 to 33.02"


@pytest.mark.parametrize(
    ("expected", "before", "update"),
    [
        (RIGHT, "t = start; v = 0", "v = beta * v + gradient(t); t = t - alpha * v"),
        (RIGHT, "t = start; v = 0 * t", "v = beta * v - alpha * gradient(t); t = t + v"),
        ("sign", "t = start; v = 0", "v = beta * v - gradient(t); t = t - alpha * v"),
        ("scale", "t = start; v = 0", "v = beta * v + (1 - beta) * gradient(t); t = t - alpha * v"),
        ("no_beta", "t = start; v = 0", "v = v + gradient(t); t = t - alpha * v"),
        ("stale", "t = start; v = 0", "v = beta * v + gradient(start); t = t - alpha * v"),
        ("integer", "t = start; v = 0 * t", "v *= beta; v += gradient(t); t = t - alpha * v"),
        ("velocity_reset", "t = start", STEP),
        ("late_velocity", "t = start; v = 0", "t = t - alpha * v; v = beta * v + gradient(t)"),
    ],
)
def test_momentum(expected, before, update):
    assert verdict(check.momentum(loop(before, update, beta="beta,"))) == expected


GOES_ON = "abs(gradient(t)) > tol and k < max_steps"


@pytest.mark.parametrize(
    ("expected", "condition", "update"),
    [
        (RIGHT, GOES_ON, STEP),
        (
            RIGHT,
            "k < max_steps and not np.all(np.abs(g) <= tol)",
            "t -= alpha * g; g = gradient(t)",
        ),
        ("no_gradient", GOES_ON, "t -= alpha"),
        ("stale", GOES_ON, "t -= alpha * gradient(first)"),
        ("uncalled", GOES_ON, "t -= alpha * gradient"),
        ("sign", GOES_ON, "t += alpha * gradient(t)"),
        ("scale", GOES_ON, "t -= gradient(t)"),
        ("stale", GOES_ON, "t -= alpha * g"),
        ("stale", "abs(g) > tol and k < max_steps", "t -= alpha * g"),
        ("unused", "abs(g) > tol", "t -= alpha * g"),
        ("no_size", GOES_ON.replace("abs", ""), STEP),
        ("boundary", GOES_ON.replace(">", ">="), STEP),
        ("count", GOES_ON.replace("<", "<="), STEP),
        (None, GOES_ON.replace("and", "or"), STEP),
        ("unused", "abs(gradient(t)) > tol", STEP),
    ],
)
def test_steps_needed(expected, condition, update):
    f = compiled(f"""
def f(gradient, t, alpha, tol, max_steps):
    k, g, first = 0, gradient(t), t
    while {condition}:
        {update}
        k += 1
    return k
""")
    assert verdict(check.steps_needed(f)) == expected


@settings(derandomize=True, max_examples=15, deadline=None, database=None)
@given(st.floats(0.01, 3).filter(lambda c: abs(c - 1) > 1e-3), st.sampled_from("+-"))
def test_any_wrong_stride_is_scale_or_sign(factor, sign):
    f = loop(FLOATS, f"t = t {sign} {factor} * alpha * gradient(t)")
    assert check.descent(f).mistake == ("scale" if sign == "-" else "sign")
