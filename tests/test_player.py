"""The player's traits, with no browser."""

import numpy as np
import pytest

import gdviz as gd


def parabola(t):
    return (t - 2.5) ** 2 - 1


@pytest.fixture
def player():
    return gd.explore(parabola, 0, 0.1, max_steps=200)


def state(player):
    return player.alpha, player.start, player.step, player.values, player.trace


def test_the_trace_is_the_run_that_the_traits_name(player):
    player.alpha, player.start = 0.123, np.float32(-1)
    expected = gd.descend(parabola, -1, 0.123)
    assert player.trace.thetas == pytest.approx(expected.thetas)
    assert (player.step, player.values) == (expected.steps, {"alpha": 0.123, "start0": -1})


def test_values_beyond_the_sliders_are_not_clamped(player):
    player.alpha, player.start = 50, 1000
    assert (player.alpha, player.trace.alpha, player.trace.thetas[0]) == (50, 50, 1000)


@pytest.mark.parametrize(
    ("trait", "value", "complaint"),
    [
        ("alpha", 0, "above 0"),
        ("alpha", np.nan, "finite"),
        ("alpha", "fast", "real numbers"),
        ("alpha", None, "real numbers"),
        ("alpha", np.array([0.1, 0.2]), "one number"),
        ("start", (1, 2), "needs 1 number"),
        ("step", -1, "0 or more"),
        ("step", 1.5, "whole number"),
        ("step", 60, "has 59 steps"),
        ("beta", 0.5, "no slider for beta"),
        ("values", {"gamma": 1}, "no slider for gamma"),
    ],
)
def test_a_bad_value_is_refused_and_changes_nothing(player, trait, value, complaint):
    before = state(player)
    with pytest.raises((ValueError, TypeError), match=complaint):
        setattr(player, trait, value)
    assert state(player) == before


@pytest.mark.parametrize("failure", [KeyError, KeyboardInterrupt])
def test_a_failed_recording_is_rolled_back(failure):
    def fragile(t):
        if np.any(t == 77):
            raise failure
        return parabola(t)

    player = gd.explore(fragile, 0, 0.1, max_steps=200)
    before = state(player)
    with pytest.raises(failure):
        player.start = 77
    assert state(player) == before
    player.start = 1
    assert player.trace.thetas[0] == 1


def test_traits_set_together_all_count(player):
    with player.hold_trait_notifications():
        player.alpha, player.start, player.step = 0.2, 1, 3
    assert (player.trace.alpha, player.trace.thetas[0], player.step) == (0.2, 1, 3)


def test_a_step_is_kept_until_a_run_is_too_short_for_it(player):
    player.step = 5
    player.alpha = 0.2
    assert player.step == 5
    player.alpha = 0.5
    assert player.step == 1
    player.alpha = 0.1
    assert player.step == 59


def test_every_step_of_a_thinned_run_can_be_shown():
    player = gd.animate(gd.descend(parabola, 0, 0.0005, stop=None, max_steps=4035))
    for step in (3000, 3001, 2000):
        player.step = step
        assert player.step == step


def test_a_replay_tells_its_alpha_but_cannot_change_it():
    trace = gd.descend(parabola, 0, 0.1)
    player = gd.animate(trace)
    assert (player.trace, player.alpha, player.start) == (trace, 0.1, 0)
    with pytest.raises(ValueError, match=r"use gd\.explore"):
        player.alpha = 0.2


def test_beta_and_batch_size_choose_the_run(line):
    player = gd.explore(line, alpha=0.001, rule=gd.Momentum(), batch_size=5, max_steps=30)
    player.beta, player.batch_size, player.start = 0.5, 2, [1, 2]
    expected = gd.descend(line, (1, 2), 0.001, rule=gd.Momentum(0.5), batch_size=2, max_steps=30)
    assert player.trace.thetas == pytest.approx(expected.thetas)
    assert (player.beta, player.batch_size, player.start) == (0.5, 2, (1, 2))
