"""The playground's ready-made landscapes and rules."""

from typing import Any, NamedTuple

from gdviz.core.rules import AdaGrad, Adam, Momentum, Nesterov, RMSProp, Rule


class Landscape(NamedTuple):
    formula: str
    start: Any
    limits: Any
    alpha: float  # for plain descent; an adaptive rule chooses its own


LANDSCAPES = {
    "parabola": Landscape("(θ − 2.5)² − 1", 0, (-1.5, 6.5), 0.1),
    "double well": Landscape("θ⁴ − 4θ² + θ", 2, (-2.5, 2.5), 0.02),
    "bowl": Landscape("θ₁² + θ₂²", (1, 3), [(-4.8, 4.8), (-4, 4)], 0.1),
    "ravine": Landscape("θ₁² + 100θ₂²", (4, 1), [(-2, 5), (-2, 2)], 0.009),
    "saddle": Landscape("θ₁² − θ₂²", (1.5, 0.01), [(-2.4, 2.4), (-2, 2)], 0.1),
    "Rosenbrock": Landscape("(1 − x)² + 100(y − x²)²", (-1.2, 1), [(-2, 2), (-1, 2.4)], 0.001),
    "Himmelblau": Landscape("(x² + y − 11)² + (x + y² − 7)²", (0, 0), [(-5, 5), (-5, 5)], 0.01),
}
RULES: dict[str, Rule | None] = {
    "plain descent": None,
    **{rule.name: rule for rule in (Momentum(), Nesterov(), AdaGrad(), RMSProp(), Adam())},
}
