"""Update rules: how to get from θ to the next θ. Equations and defaults follow torch.optim.

Read each rule's `init`, which gives its first state, and its `step`. In the equations, g is the
gradient. The lines under a `step` only tell sliders and verdicts more about the rule.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from gdviz.core.arrays import Array
from gdviz.core.descent.rule import Averaging, Rule, Step
from gdviz.core.notation import round_down
from gdviz.core.problems.problem import Objective

_NO_MOVE = 1e-60  # At a corner at 0, a line search would otherwise halve a thousand times a step.


@dataclass(frozen=True)
class GradientDescent(Rule):
    """θ ← θ − αg."""

    def step(self, theta: Array, gradient: Array, alpha: Any, state: None, J: Objective) -> Step:
        return theta - alpha * gradient, None

    vectorized = True
    moves_along = "gradient"
    name = "plain descent"

    def alpha_limit(self, curvature: float) -> float:
        return 2 / curvature


@dataclass(frozen=True)
class Momentum(Averaging):
    """v ← βv + g, and θ ← θ − αv (Polyak 1964).

    >>> import gdviz as gd
    >>> gd.descend(lambda t: t**2, 1, 0.1, rule=gd.Momentum(beta=0.5)).thetas[:3].round(6).tolist()
    [1.0, 0.8, 0.54]
    """

    beta: float = 0.9

    def init(self, theta: Array) -> Array:
        return np.zeros_like(theta)

    def step(self, theta: Array, gradient: Array, alpha: Any, state: Array, J: Objective) -> Step:
        velocity = self.beta * state + gradient
        return theta - alpha * velocity, velocity

    vectorized = coasts = True
    moves_along = "velocity"

    def alpha_limit(self, curvature: float) -> float:
        return 2 * (1 + self.beta) / curvature

    def transient_steps(self) -> float:
        return 9 * self.beta / (1 - self.beta)


@dataclass(frozen=True)
class Nesterov(Momentum):
    """v ← βv + g, and θ ← θ − α(g + βv): momentum that looks ahead (Sutskever et al. 2013).

    >>> Nesterov()
    Nesterov(beta=0.9)
    """

    def step(self, theta: Array, gradient: Array, alpha: Any, state: Array, J: Objective) -> Step:
        velocity = self.beta * state + gradient
        return theta - alpha * (gradient + self.beta * velocity), velocity

    vectorized = coasts = True
    moves_along = "look-ahead velocity"

    def alpha_limit(self, curvature: float) -> float:
        return super().alpha_limit(curvature) / (1 + 2 * self.beta)


@dataclass(frozen=True)
class AdaGrad(Averaging):
    """s ← s + g², and θ ← θ − αg / (√s + ε) (Duchi, Hazan and Singer 2011).

    >>> AdaGrad()
    AdaGrad(eps=1e-10)
    """

    eps: float = 1e-10

    def init(self, theta: Array) -> Array:
        return np.zeros_like(theta)

    def step(self, theta: Array, gradient: Array, alpha: Any, state: Array, J: Objective) -> Step:
        squares = state + gradient**2
        return theta - alpha * (gradient / (np.sqrt(squares) + self.eps)), squares

    vectorized = adaptive = True
    moves_along = "rescaled gradient"

    def default_alpha(self, curvature: float, distance: float) -> float:
        return round_down(distance / 2)


@dataclass(frozen=True)
class RMSProp(Averaging):
    """s ← βs + (1 − β)g², and θ ← θ − αg / (√s + ε) (Tieleman and Hinton 2012).

    >>> RMSProp()
    RMSProp(beta=0.99, eps=1e-08)
    """

    beta: float = 0.99
    eps: float = 1e-8

    def init(self, theta: Array) -> Array:
        return np.zeros_like(theta)

    def step(self, theta: Array, gradient: Array, alpha: Any, state: Array, J: Objective) -> Step:
        squares = self.beta * state + (1 - self.beta) * gradient * gradient
        return theta - alpha * (gradient / (np.sqrt(squares) + self.eps)), squares

    vectorized = adaptive = True
    moves_along = "rescaled gradient"

    def default_alpha(self, curvature: float, distance: float) -> float:
        return round_down(distance / 100)


@dataclass(frozen=True)
class Adam(Averaging):
    """u ← βu + (1 − β)g, s ← β₂s + (1 − β₂)g², and θ ← θ − αû / (√ŝ + ε) (Kingma and Ba 2015).

    The hats undo the pull of the zero start: at step k = 1, 2, …, û = u / (1 − βᵏ) and
    ŝ = s / (1 − β₂ᵏ).

    >>> Adam()
    Adam(beta=0.9, beta2=0.999, eps=1e-08)
    """

    beta: float = 0.9
    beta2: float = 0.999
    eps: float = 1e-8

    def init(self, theta: Array) -> Any:
        return np.zeros_like(theta), np.zeros_like(theta), 1.0, 1.0

    def step(self, theta: Array, gradient: Array, alpha: Any, state: Any, J: Objective) -> Step:
        mean, squares, beta_k, beta2_k = state
        mean = self.beta * mean + (1 - self.beta) * gradient
        squares = self.beta2 * squares + (1 - self.beta2) * gradient * gradient
        beta_k, beta2_k = beta_k * self.beta, beta2_k * self.beta2
        direction = mean / (1 - beta_k) / (np.sqrt(squares / (1 - beta2_k)) + self.eps)
        return theta - alpha * direction, (mean, squares, beta_k, beta2_k)

    vectorized = adaptive = True
    moves_along = "rescaled mean gradient"
    transient_steps = Momentum.transient_steps

    def default_alpha(self, curvature: float, distance: float) -> float:
        return round_down(distance / 20)


@dataclass(frozen=True)
class LineSearch(Rule):
    """Try α, and halve it until J falls by at least 1e-4·α·|g|² (Armijo 1966).

    Each step starts again from α, which is 1 unless you give another.

    >>> import gdviz as gd
    >>> gd.descend("x^2 + 10y^2", (4, 1), rule=gd.LineSearch()).thetas[1:3].tolist()
    [[3.5, -0.25], [2.625, 0.375]]
    """

    def step(self, theta: Array, gradient: Array, alpha: Any, state: Any, J: Objective) -> Step:
        loss, slope = J(theta), (gradient**2).sum(axis=0)
        # The state is the gradient along which the last search failed. It would only fail again.
        alpha = np.where((gradient == state).all(axis=0), 0, alpha)
        while True:
            trial = theta - alpha * gradient
            enough = J(trial) <= loss - 1e-4 * alpha * slope
            stuck = abs(trial - theta).max(axis=0) < _NO_MOVE
            done = enough | stuck | ~np.isfinite(alpha * slope + loss)
            if done.all():
                return np.where(stuck, theta, trial), np.where(stuck, gradient, np.nan)
            alpha = np.where(done, alpha, alpha / 2)

    vectorized = chooses_alpha = True
    moves_along = "gradient"
    usual_alpha = 1.0


@dataclass(frozen=True)
class Newton(Rule):
    """θ ← θ − αH⁻¹g: with α = 1, the flat spot of the parabola that touches J at θ.

    It has no safeguard, so it climbs to a hilltop as readily as it falls to a minimum.

    >>> import gdviz as gd
    >>> gd.descend("x^2 + 10y^2", (4, 1), rule=gd.Newton()).steps
    1
    """

    def step(self, theta: Array, gradient: Array, alpha: Any, state: None, J: Objective) -> Step:
        return theta - alpha * _solve(J.hessian(theta), gradient), None

    vectorized = True
    moves_along = "Newton step, H⁻¹∇J"
    usual_alpha = 1.0
    no_step = "the Hessian has no inverse"

    def alpha_limit(self, curvature: float) -> float:
        return 2.0


def _solve(hessian: Array, gradient: Array) -> Array:
    """H⁻¹g for each run, with NaN for one whose H has no inverse."""
    regular = np.isfinite(np.linalg.slogdet(hessian).logabsdet)
    usable = np.where(regular[..., None, None], hessian, np.eye(len(gradient)))
    return np.where(regular, np.linalg.solve(usable, gradient.T[..., None])[..., 0].T, np.nan)
