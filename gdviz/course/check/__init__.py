"""Checks that run a learner's function on small problems, and say what went wrong.

>>> def my_step(theta, slope, alpha):
...     return theta + alpha * slope
>>> step(my_step).mistake
'sign'
"""

from gdviz.course.check.feedback import Feedback
from gdviz.course.check.fitting import batch_gradient, gradient, loss, predict, standardize
from gdviz.course.check.loops import descent, momentum, step, steps_needed
from gdviz.course.check.nudges import partials, slope

__all__ = [
    "Feedback",
    "batch_gradient",
    "descent",
    "gradient",
    "loss",
    "momentum",
    "partials",
    "predict",
    "slope",
    "standardize",
    "step",
    "steps_needed",
]
