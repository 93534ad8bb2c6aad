"""Verdicts against closed forms. `python tests/truths.py` is the long form of this check."""

import numpy as np
import pytest
from pytest import approx
from truths import FIRST, SECOND, check

import gdviz as gd


@pytest.mark.parametrize("truth", FIRST + SECOND, ids=lambda truth: truth.formula)
def test_no_claim_is_false(truth):
    assert list(check(truth, 2)) == []


@pytest.mark.parametrize(
    ("arguments", "options", "status", "minimum", "words"),
    [
        (("x^4", 1, 0.1), {}, "stopped_early", 0, "still 0.0136 away"),
        (("log(1+exp(-x))", 0, 100), {}, "not_a_minimum", None, "flat to its last digit"),
        (("e^(-x^2)", 1, 0.5), {"tol": 1e-3}, "not_a_minimum", None, "creeps towards J = 0"),
        (("log(x)", 1, 0.1), {}, "undefined", None, "none leads to a minimum"),
        (("x^3-3x", 3, 0.2), {}, "diverged", 1, "it converges to x = 1 in"),
        (("sin(x)", -4.7, 0.01), {"max_steps": 100}, "out_of_steps", -np.pi / 2, "3.11 away"),
        (("(x-500)^2+cos(y)", (0, 0), 0.1), {}, "not_a_minimum", (500, np.pi), "Try another start"),
        (("sqrt(x)", 3, 0.001), {"max_steps": 100}, "out_of_steps", None, "no longer be computed"),
        (("x^4+x^2", 3, 1e-4), {}, "out_of_steps", 0, "it converges to x = "),
        (("(x-1e10)^2", 0), {}, "converged", 1e10, "α = 0.2 was chosen"),
        (("x^2", 1, 1e-3), {"max_steps": 10}, "out_of_steps", 0, "98% of the way still to go"),
        (("x^2.5", 1, 0.3), {"tol": 1e-3}, "converged", 0, "Converged"),
        (("x^2 + 9y^2", (1, 1), 0.055), {}, "converged", (0, 0), ", 0), J"),
    ],
)
def test_a_verdict_off_the_parabola(arguments, options, status, minimum, words):
    trace = gd.descend(*arguments, **options)
    assert trace.status == status
    assert words in trace.summary
    assert "must stay under" not in trace.summary
    if minimum is None:
        assert trace.minimum is trace.suggested_alpha is None
    else:
        assert np.abs(trace.minimum) == approx(np.abs(minimum), abs=1e-6)


@pytest.mark.parametrize("plain", [False, True])
@pytest.mark.parametrize(
    ("formula", "start", "bottom"),
    [
        ("5|x^2+y^2-1|+x", (0.88466539, 0), (-1, 0)),
        ("9|x^2+y^2-2|+x+y", (1.3, 1.3), (-1, -1)),
        ("7|x^2+y^2+z^2-9|+z", (0, 0, 2), (0, 0, -3)),
    ],
)
def test_the_top_of_a_bent_crease_is_no_minimum(formula, start, bottom, plain):
    loss = gd.Function(formula).formula.loss
    trace = gd.descend((lambda t: loss(*t)) if plain else formula, start, 0.001, max_steps=100)
    assert trace.minimum is None or trace.minimum == approx(bottom, abs=1e-3)


@pytest.mark.parametrize(
    ("loss", "start", "options"),
    [
        (
            lambda t: t[0] ** 2 * t[1] ** 2,
            (1.7718080753281242, -0.647795074808954),
            {"alpha": 0.3, "rule": gd.LineSearch(), "stop": None, "max_steps": 100},
        ),
        (
            "relu(1-x-y)+relu(1+x-2y)",
            (-0.6962364848230109, -1.8353747879350226),
            {"alpha": 0.0057, "rule": gd.Adam()},
        ),
    ],
)
def test_a_run_that_ends_on_a_floor_has_converged(loss, start, options):
    trace = gd.descend(loss, start, **options)
    assert (trace.status, trace.minimum) == ("converged", approx(trace.theta, abs=1e-3))


def test_a_narrow_valley_that_falls_for_ever_has_no_minimum():
    beale = "(1.5-x+xy)^2+(2.25-x+x*y^2)^2+(2.625-x+x*y^3)^2"
    start, options = (-1.8314883563240407, 1.5297996514971537), {"rule": gd.Newton()}
    assert gd.descend(beale, start, 0.23, max_steps=1000, **options).minimum is None


def test_a_floor_of_minima_is_not_taken_for_a_tail():
    start, options = (1.76502402, 0.49005045), {"rule": gd.Newton(), "stop": "loss"}
    trace = gd.descend(lambda t: t[0] ** 2 * t[1] ** 2, start, 1.4, **options)
    assert abs(trace.minimum).min() < 1e-12


def test_the_minimum_on_a_floor_is_the_one_at_hand():
    start, newton = (2.102503960264049, -1.8870940092993322), gd.Newton()
    assert gd.descend(lambda t: (t[0] + t[1] - 1) ** 2, start, rule=newton).status == "converged"
    start = (-0.60862679, -0.86375411)
    trace = gd.descend(lambda t: (t @ t - 1) ** 2, start, 0.05, stop=None, max_steps=100)
    assert trace.minimum == approx(start / np.hypot(*start), abs=1e-6)


@pytest.mark.parametrize("start", [-34.4, 33.1, 37.7])
def test_the_first_of_many_shallow_wells_is_the_minimum(start):
    x = np.linspace(start, 0, 400_001)
    first = x[(np.diff(x**2 - 10 * np.cos(2 * np.pi * x)) > 0).argmax()]
    trace = gd.descend("x^2-10cos(2pi x)", start, 1e-9, max_steps=1)
    assert trace.minimum == approx(first, abs=1e-3)


@pytest.mark.parametrize("start", [-601.3, 97.1, -2222.2, 5000.5])
def test_ripples_on_a_long_slope_are_minima(start):
    found = gd.descend("x + 2sin(3x)", start, 1e-9, max_steps=1).minimum
    assert abs(found - start) < 2 * np.pi / 3
    assert np.cos(3 * found) == approx(-1 / 6, abs=1e-4)


@pytest.mark.parametrize("seed", range(4))
def test_a_network_that_solves_xor_has_converged(seed):
    X, y = np.array([[0, 0], [0, 1], [1, 0], [1, 1]]), np.array([0, 1, 1, 0])

    def loss(t):
        return np.mean((np.tanh(X @ t[:4].reshape(2, 2) + t[4:6]) @ t[6:8] + t[8] - y) ** 2)

    start = np.array([1, 1, 1, 1, -0.5, -1.5, 1, -1, 0]) + np.random.default_rng(seed).normal(
        0, 0.2, 9
    )
    trace = gd.descend(loss, start, 0.1)
    assert trace.loss < 1e-7
    assert (trace.status, loss(trace.minimum)) == ("converged", approx(0, abs=1e-15))


@pytest.mark.parametrize("alpha", [0.1, 100, 1e5])
def test_separable_classes_have_no_minimum(alpha):
    x, y = np.array([1, 2, 3, 5, 6, 9]), np.array([-1, -1, -1, 1, 1, 1])
    trace = gd.descend(lambda w, b: np.mean(np.logaddexp(0, -y * (w * x + b))), (0, 0), alpha)
    assert trace.status in ("out_of_steps", "not_a_minimum")
    assert trace.minimum is None


@pytest.mark.parametrize(
    "rule",
    [
        None,
        gd.Momentum(),
        gd.Nesterov(),
        gd.AdaGrad(),
        gd.RMSProp(),
        gd.Adam(),
        lambda t, g, a: t - a * g / 500,
    ],
)
@pytest.mark.parametrize(
    ("f", "start"),
    [
        ("x^4+x^2", 3),
        ("cosh(x-1)", 6),
        ("sqrt(1+x^2)", 40),
        ("x-ln(x)", 9),
        ("(x-1e4)^2+3y^2", (0, 1)),
    ],
)
def test_a_chosen_alpha_works_under_every_rule(f, start, rule):
    trace = gd.descend(f, start, rule=rule)
    left, way = (np.linalg.norm(point - trace.minimum) for point in (trace.theta, np.array(start)))
    assert trace.status == "converged" or (rule == gd.RMSProp() and left < 1e-3 * way)


def test_advice_waits_until_it_is_read_and_keeps_to_the_function_that_ran():
    calls, centre = [], [2.0]

    def loss(t):
        calls.append(t)
        return (t - centre[0]) ** 4 + t**2

    first, second = (gd.descend(loss, 9, 1) for _ in range(2))
    before = len(calls)
    assert first.suggested_alpha and len(calls) > before
    centre[0] = 5
    assert second.suggested_alpha is None


def test_an_explorer_takes_its_advice_from_its_own_slider():
    player = gd.explore("x^4 + x^2", 3, 0.2)
    player.fill()
    stops = player.scene.sliders[0].stops
    assert {each.alpha for each in player.trace.tried} == set(stops) - {0.2}
    assert gd.descend("x^4 + x^2", 3, player.trace.suggested_alpha).status == "converged"
    assert player.scene.table().verdicts[0].text == player.trace.summary


def textbook_cross_entropy(w):
    p, y = 1 / (1 + np.exp(-w * np.array([-2, -1, 1, 2]))), np.array([0, 0, 1, 1])
    return -np.mean(y * np.log(p) + (1 - y) * np.log(1 - p))


@pytest.mark.parametrize(
    ("arguments", "rule", "status", "words"),
    [
        ((lambda w: (max(0, w) - 1) ** 2, -1, 0.1), None, "not_a_minimum", "minimum, θ = 1,"),
        ((lambda w: (max(0, w) - 1) ** 2, -20, 0.1), None, "not_a_minimum", "minimum, θ = 1,"),
        (("x^2", 1, 0.1), lambda t, g, a: t + a * np.sign(g), "diverged", "check its sign"),
        (("(x-3)^2", 0, lambda k: 0.1 * 0.9**k), None, "out_of_steps", "α has decayed"),
        (
            ("(x-3)^2", 1, 0.1),
            lambda t, g, a: t - a * (g + t / 2),
            "out_of_steps",
            "stopped moving",
        ),
        ((textbook_cross_entropy, 0, 1), None, "out_of_steps", "no longer be computed"),
        (("-1/(x^2+y^2)", (1.242381, -0.56253953), 0.24), None, "not_a_minimum", "ever faster"),
        (("sqrt(|x|)", 2.42, 0.01), None, "out_of_steps", "is a corner"),
        (("(x/1000-1)^2+(100y-1)^2", (0, 0.5), 2e-5), None, "out_of_steps", "still 1000 away"),
        (("cos(x)", 0, 0.1), None, "not_a_minimum", "on a hilltop"),
        (("x^2-y^2", (1, 1)), gd.Newton(), "not_a_minimum", "on a saddle"),
        (("1-e^(-x^2)", 4, 0.1), None, "not_a_minimum", "almost level"),
    ],
)
def test_a_verdict_names_what_it_can(arguments, rule, status, words):
    trace = gd.descend(*arguments, rule=rule)
    assert (trace.status, words in trace.summary) == (status, True), trace.summary
    assert "Allow more steps" not in trace.summary


@pytest.mark.parametrize("steps", [*range(990, 1010), 20_000])
def test_swings_that_stay_put_on_a_slope_with_no_bottom_are_no_divergence(steps):
    trace = gd.descend("(y-x^2)(y-2x^2)", (0.17193849, 0.97273393), 0.021, max_steps=steps)
    assert abs(trace.thetas).max() < 20
    assert trace.status in ("bouncing", "out_of_steps")


@pytest.mark.parametrize(
    ("formula", "start", "alpha", "true"),
    [
        ("sqrt(|y-x^2|)+0.1(x-1)^2", (-1, 2), 0.01, (1, 1)),
        ("100sqrt(|y-0.01x^2|)+0.01|x+10|", (-7, 1), 0.001, (-10, 1)),  # Bukin's sixth function
        ("sqrt(|x^2+y^2-1|)+0.1x", (1, 1), 0.01, (-1, 0)),
    ],
)
def test_a_groove_that_still_falls_is_no_minimum(formula, start, alpha, true):
    trace = gd.descend(formula, start, alpha, max_steps=500)
    assert trace.minimum is None or trace.minimum == approx(true, abs=0.01)
    assert trace.minimum is not None or "minimum" not in trace.summary


def test_a_cusp_that_stands_alone_is_a_minimum():
    assert gd.descend("sqrt(|x|)+sqrt(|y-1|)", (1, 2), 0.01).minimum == approx((0, 1), abs=1e-6)


def test_a_long_way_in_one_parameter_does_not_hide_another():
    assert gd.descend("(x-1000)^2+1e-6(y-5)^2", (0, 1), 0.1).status == "stopped_early"


def test_an_end_that_is_only_close_is_not_called_the_minimum():
    assert f"minimum at x = {(1e-5 / 3) ** 0.5:.4g}:" in gd.descend("x^3-1e-5x", 1, 0.05).summary


def test_the_edge_of_a_narrow_floor_is_a_minimum():
    trace = gd.descend("relu(|x|-0.004)^2", 0.105, 0.1, tol=1e-12)
    assert (trace.status, trace.minimum) == ("converged", approx(0.004))


@pytest.mark.parametrize("schedule", [lambda k: 15 / (k + 1), lambda k: 2 * 0.99**k])
def test_swings_that_die_down_as_alpha_decays_are_no_divergence(schedule):
    x, steps = 4.0, 0
    while abs(2 * x) > 1e-5:
        x, steps = x - schedule(steps) * 2 * x, steps + 1
    trace = gd.descend("x^2", 4, schedule)
    assert (trace.status, trace.steps) == ("converged", steps)


def test_a_run_that_creeps_back_from_a_leap_is_not_running_away():
    trace = gd.descend("e^x-100x", 0, 0.2)
    assert trace.status == "out_of_steps"
    assert np.diff(trace.thetas[2:]) == approx(20)


def test_a_valley_that_a_run_only_passes_is_not_its_goal():
    trace = gd.descend("x+2sin(x)", 0, 5)
    assert trace.theta < trace.thetas[-100] - 100
    assert trace.minimum is None


def test_an_alpha_that_only_hits_the_minimum_by_luck_is_not_advised():
    huber = gd.descend(lambda x: x * x if abs(x) < 1 else 2 * abs(x) - 1, 10, 1.2)
    assert huber.suggested_alpha <= 1


def test_a_run_that_was_thrown_onto_a_plateau_gets_another_alpha():
    trace = gd.descend("1/x^12-1/x^6", 2, 3.3)
    again = gd.descend("1/x^12-1/x^6", 2, trace.suggested_alpha)
    assert (trace.status, again.theta) == ("not_a_minimum", approx(2 ** (1 / 6), rel=1e-4))


def test_a_run_that_was_thrown_far_up_a_wall_is_not_told_that_there_is_no_minimum():
    trace = gd.Trace.from_points("|x-y|+0.1(x+y)^2", [(1, -3), (8e16, -8e16), (8e16, -8e16)])
    assert "no minimum" not in trace.summary


def test_rounding_at_a_flat_bottom_is_no_shelf():
    expanded = gd.Function("x^4-4x^3+6x^2-4x+1").formula.loss
    options = {"rule": gd.Newton(), "stop": None, "max_steps": 1000}
    trace = gd.descend(lambda t: expanded(t), -0.23868277319683373, 0.075, **options)
    assert trace.theta == approx(1, abs=1e-3)
    assert trace.status == "converged"


def test_a_run_that_flies_off_is_shown_the_valley_of_its_start():
    trace = gd.descend("x^2+10sin(x)", 4.5, 2.6, max_steps=8)
    assert (trace.status, trace.minimum) == ("diverged", approx(3.8375, abs=1e-4))


@pytest.mark.parametrize("steps", range(990, 1010))
def test_more_steps_are_not_advised_for_a_run_that_is_thrown_about(steps):
    trace = gd.descend("sqrt(|x|)+sqrt(|y-1|)", (1.9, 2.6), 0.58, max_steps=steps)
    assert "Allow more steps" not in trace.described([])


@pytest.mark.parametrize("steps", [7000, 10_000, 10_001])
def test_a_run_that_begins_to_hop_late_is_bouncing(steps):
    assert gd.descend("|x-1|", 4.3, 0.0005, max_steps=steps).status == "bouncing"
