"""A teacher's own check."""

import numpy as np
import pytest

import gdviz as gd


def huber(r, delta):
    return np.mean(np.where(abs(r) <= delta, r**2 / 2, delta * (abs(r) - delta / 2)))


CASES = [(np.array([1.0, -3.0]), 2.0), (np.array([0.5, 4.0, -1.0]), 1.5)]


def test_five_lines_make_a_check():
    mistakes = {
        "A {big} <b>residual</b> counts by its size.": lambda r, delta: np.mean(r**2 / 2),
        gd.check.Mistake("summed", "Take the mean."): lambda r, delta: len(r) * huber(r, delta),
        "Look at your factors.": "scale",
    }
    check = gd.check.make(huber, CASES, mistakes)
    assert check(
        lambda r, d: sum(min(abs(e), d) * (abs(e) - min(abs(e), d) / 2) for e in r) / len(r)
    )
    squared = check(lambda r, d: r @ r / (2 * len(r)))
    assert squared.message.splitlines() == [
        "Not yet. Your answer is 2.5, but it should be 2.25.",
        "The inputs were:",
        "    r = [1, −3]",
        "    delta = 2",
        "Hint: A {big} <b>residual</b> counts by its size.",
    ]
    assert "&lt;b&gt;residual" in squared._repr_html_()
    assert check(lambda r, d: len(r) * huber(r, d)).mistake == "summed"
    assert check(lambda r, d: 2 * huber(r, d)).mistake == "scale"
    assert check(lambda r, d: d * huber(r, d)).mistake is None


def test_a_factor_that_fits_one_number_names_nothing():
    check = gd.check.make(huber, CASES[:1], {"A factor.": "scale"})
    assert check(lambda r, d: r[0] + d).mistake is None


def test_a_function_with_no_memory_is_not_told_of_one():
    assert gd.check.make(lambda a: max(a, 0), [(2,), (0,)])(lambda a: 2 + 0 * a).mistake is None


def test_a_function_cannot_change_the_cases():
    def sort(values):
        values.sort()
        return values

    check = gd.check.make(lambda values: sorted(values), [([3, 1, 2],)])
    assert check(sort)
    assert "values = [3, 1, 2]" in check(lambda values: values).message


def test_a_function_among_the_arguments_must_be_called():
    check = gd.check.make(lambda f, x: f(f(x)), [(np.sqrt, 16.0), (lambda x: x + 1, 0.0)])
    assert check(lambda g, t: g(g(t)))
    assert check(lambda g, t: g * t).mistake == "uncalled"


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ((3, CASES), "solution must be a function"),
        ((huber, []), "cases is empty"),
        ((huber, [np.ones(2)]), r"write \(value,\)"),
        ((huber, [(1.0,)]), "does not fit solution"),
        ((lambda x: "yes", [(1,)]), "fails case 1.*type str"),
        ((huber, CASES, {"Hm.": "swap"}), "not 'swap'"),
        ((huber, CASES, ["Hm."]), "must be a dict"),
        ((huber, CASES, {"Hm.": lambda r: r}), "solution's arguments"),
        ((huber, CASES, {huber: "Hm."}), "maps a hint"),
        ((huber, CASES, {"Hm.": lambda r, d: huber(-r, d)}), "No case tells this mistake"),
        ((huber, CASES, {"Hm.": gd.check.Family(huber, ["X"])}), "per names X"),
    ],
)
def test_a_check_that_cannot_work_is_refused(arguments, words):
    with pytest.raises((TypeError, ValueError), match=words):
        gd.check.make(*arguments)


def test_a_list_inside_a_list_is_not_blamed_on_integers():
    check = gd.check.make(lambda x: [x[0], x[1], x.sum()], [(np.array([1, 2]),)])
    feedback = check(lambda x: [x[0], [x[1], x.sum()]])
    assert not feedback
    assert feedback.mistake is None
    assert "inside a list" in feedback.message


@pytest.mark.parametrize("x", [np.array([1, 2]), np.array([1.0, 2.0])])
def test_a_function_that_is_right_at_a_second_try_is_not_blamed_on_its_arrays(x):
    tries = iter([0])
    feedback = gd.check.make(lambda x: x.sum(), [(x,)])(lambda x: x.sum() * next(tries, 1))
    assert not feedback
    assert feedback.mistake is None


def test_a_loop_passes_where_the_solution_gives_a_large_array_to_numpy():
    check = gd.check.make(lambda x: x @ x, [(np.linspace(0, 1, 30_000),)])
    assert check(lambda x: sum(each * each for each in x))


def test_a_solution_may_take_many_steps_and_an_endless_loop_still_ends():
    def shrink(x, steps):
        for _ in range(steps):
            x -= 1e-5 * x
        return x

    def endless(x, steps):
        while True:
            pass

    check = gd.check.make(shrink, [(1.0, 25_000)])
    assert check(lambda x, steps: x * (1 - 1e-5) ** steps)
    assert check(shrink)
    assert "far too long" in check(endless).message


def test_a_loop_passes_where_small_arguments_ask_for_much_work():
    x = np.linspace(0, 1, 150)
    table = gd.check.make(lambda x: np.subtract.outer(x, x), [(x,)])
    assert table(lambda x: [[abs(a) - abs(b) for b in x] for a in x])
    harmonic = gd.check.make(lambda n: (1 / np.arange(1, n + 1)).sum(), [(2,), (40_000,)])
    assert harmonic(lambda n: sum(1 / k for k in range(1, n + 1)))


def test_an_endless_loop_on_a_small_case_is_not_given_the_work_of_a_large_one():
    rounds = []

    def endless(x):
        while True:
            rounds.append(0)

    check = gd.check.make(lambda x: x.sum(), [(np.ones(2),), (np.ones(100_000),)])
    assert "far too long" in check(endless).message
    assert len(rounds) < 200_000
