"""What the learner reads: messages, errors, blanks and loops that never end."""

import itertools
import sys
import warnings

import numpy as np
import pytest
from exercises import SOLUTIONS, compiled, edited

from gdviz.course import check

CHECKS = [getattr(check, name) for name in SOLUTIONS]


def unwritten(*_):
    raise NotImplementedError


@pytest.mark.parametrize("judge", CHECKS)
def test_every_check_knows_a_blank(judge):
    for blank in (lambda *_: ..., unwritten, ..., None):
        feedback = judge(blank)
        assert (feedback.passed, feedback.mistake, feedback.attempted) == (False, None, False)
        assert feedback.message.startswith("Not tried yet.")


@pytest.mark.parametrize("judge", CHECKS)
def test_no_answer_makes_a_check_raise(judge):
    answers = ["3", {}, [], [[]], 1j, np.inf, 10**400, [1, [2, 3]], np.ones((2, 3, 4)), len, True]
    for answer in [*answers, np.ones(2), np.ones((5, 2)), np.full((5, 2), np.nan)]:
        feedback = judge(lambda *_, answer=answer: answer)
        assert feedback.attempted
        assert not feedback.passed


def test_blanks_inside_given_code():
    def descent(gradient, theta, alpha, steps):
        points = [theta]
        for _ in range(steps):
            gradient(theta)
            theta = ...
            points.append(theta)
        return points

    def step(theta, slope, alpha):
        slope = ...
        return theta - alpha * slope

    def gradient(theta, X, y):
        errors = ...
        return X.T @ errors / len(y)

    def steps_needed(gradient, theta, alpha, tol, max_steps):
        for k in range(max_steps):
            if ...:
                return k
        return max_steps

    for f in (descent, step, gradient, steps_needed):
        assert not getattr(check, f.__name__)(f).attempted


def test_dots_in_an_index_are_no_blank():
    def gradient(theta, X, y):
        return [(y - X @ theta) @ X[..., j] / len(y) for j in range(len(theta))]

    assert check.gradient(gradient).mistake == "sign"


def test_the_message_shows_the_first_wrong_number_and_its_inputs():
    feedback = check.loss(lambda t, X, y: np.mean((X @ t - y[:, None]) ** 2) / 2)
    assert feedback.message.splitlines()[:5] == [
        "Not yet. Your loss is 2.6667, but it should be 0.",
        "The inputs were:",
        "    theta = [1, 2]",
        "    X = [[1, 1], [1, 2], [1, 3]]",
        "    y = [3, 5, 7]",
    ]


def test_an_unknown_mistake_still_shows_the_number():
    feedback = check.loss(lambda t, X, y: np.mean(abs(X @ t - y)))
    assert feedback.mistake is None
    assert "Your loss is 5, but it should be 13.833." in feedback.message


def test_an_error_quotes_the_learners_line_and_not_numpys():
    def loss(theta, X, y):
        return np.linalg.inv(X)

    message = check.loss(loss).message
    assert f"line {loss.__code__.co_firstlineno + 1}.\n    return np.linalg.inv(X)\n" in message
    assert "LinAlgError" in message


def test_a_message_has_no_address_or_path():
    def address(*_):
        raise ValueError(object())

    def path(*_):
        from numpy import nothing

        return nothing

    assert "ValueError: <object object>\n" in check.loss(address).message
    assert "from 'numpy'\n" in check.loss(path).message


def test_wrong_arguments_and_a_called_function_are_explained():
    assert "as f(theta, X, y)" in check.loss(lambda theta: 0).message
    assert "function's name" in check.loss(13.8).message
    assert "the function takes 1" in check.descent(lambda g, s, a, n: g(s, a, n)).message


def test_exit_does_not_escape():
    assert "SystemExit" in check.step(lambda *_: sys.exit()).message


def test_loops_that_never_end_are_stopped():
    def busy(*_):
        while True: pass  # noqa: E701  # fmt: skip

    def stubborn(gradient, theta, alpha, steps):
        while True:
            try:
                theta = theta + 1
            except Exception:
                continue

    def generous(gradient, theta, alpha, steps):
        while True:
            yield 1.0

    before = sys.gettrace()
    for f in (busy, stubborn, generous, lambda *_: itertools.count()):
        assert "far too long" in check.descent(f).message
    assert sys.gettrace() is before


def test_warnings_do_not_leak():
    with warnings.catch_warnings(record=True, action="always") as caught:
        feedback = check.loss(lambda t, X, y: np.mean(y[:0]) + np.log(t[0]))
    assert "is nan" in feedback.message
    assert not caught


def test_html_is_escaped_and_leaves_colours_to_the_theme():
    def loss(theta, X, y):
        raise ValueError("<script>")

    html = check.loss(loss)._repr_html_()
    assert "&lt;script&gt;" in html
    assert "<script>" not in html
    assert "color" not in html
    assert "background" not in html


@pytest.mark.parametrize("judge", CHECKS)
def test_a_function_that_returns_nothing_was_tried(judge):
    silent, loud = judge(lambda *_: None), judge(lambda *_: print(42))
    assert (silent.attempted, silent.mistake, loud.mistake) == (True, "no_return", "no_return")
    assert "print" not in silent.message
    assert "Your function printed:\n    42\n" in loud.message


def test_slips_that_any_function_can_make():
    space = {"theta0": 10, "theta1": 0}
    globals_for_theta = check.predict(eval("lambda theta, x: theta0 + theta1 * x", space))
    assert globals_for_theta.mistake == "global"
    assert "argument theta. It reads theta0 and theta1 from" in globals_for_theta.message
    assert check.loss(lambda t, X, y: np.mean((X @ t - y) ^ 2) / 2).mistake == "power"
    uncalled = check.walk(lambda slope, start, alpha, steps: [start - alpha * slope] * steps)
    assert "slope is a function" in uncalled.message
    assert "Given" not in uncalled.message


def test_a_function_that_is_like_a_mistake_in_one_case_only_is_not_accused_of_it():
    def gradient(theta, X, y):
        return X.T @ (X @ theta - y) / len(y) * (-1 if len(y) == 3 else theta[0])

    feedback = check.gradient(gradient)
    assert feedback.mistake is None
    assert "Hint" not in feedback.message


def test_a_folded_hint_is_still_in_the_message():
    feedback = check.step(lambda theta, slope, alpha: theta + alpha * slope, fold=True)
    assert "Hint: The sign" in feedback.message
    assert "<summary><b>Hint</b></summary><p>The sign" in feedback._repr_html_()


def test_a_notebooks_variable_is_shown_as_a_fact_and_not_as_the_cause():
    f = eval("lambda t, X, y: X.T @ (X @ t - y) / m", {"m": 274})
    assert "reads m = 274 from the notebook" in check.gradient(f).message
    assert "notebook" not in check.gradient(lambda t, X, y: np.pi * (X @ t - y) @ X).message


def test_a_list_inside_a_list_is_no_walk():
    def walk(slope, theta, alpha, steps):
        return [theta, [theta := theta - alpha * slope(theta) for _ in range(steps)]]

    feedback = check.walk(walk)
    assert not feedback.passed
    assert "inside a list" in feedback.message


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        (
            "multistart",
            "best is None or run.loss < best.loss",
            "run.loss < getattr(best, 'loss', 0)",
        ),
        ("multistart", "start, alpha)", "start, 0.02)"),
        ("batch_gradient", "len(rows)", "rows[-1]"),
    ],
)
def test_what_is_right_only_by_luck_fails(name, old, new):
    assert not getattr(check, name)(compiled(edited(name, (old, new))))
