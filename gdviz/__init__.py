"""Gradient descent you can put your hands on.

>>> import gdviz as gd
>>> gd.descend(lambda t: (t - 2.5)**2 - 1, start=0, alpha=0.1).status
'converged'
"""

from gdviz.core.descent import descend, sweep
from gdviz.core.function import Function
from gdviz.core.recorder import Recorder
from gdviz.core.regression import Regression
from gdviz.core.rules import AdaGrad, Adam, Momentum, Nesterov, RMSProp
from gdviz.core.trace import Trace
from gdviz.course import check, figures
from gdviz.course.playground import Playground
from gdviz.render.player import Player
from gdviz.render.views import animate, explore, plot

__all__ = [
    "AdaGrad",
    "Adam",
    "Function",
    "Momentum",
    "Nesterov",
    "Player",
    "Playground",
    "RMSProp",
    "Recorder",
    "Regression",
    "Trace",
    "animate",
    "check",
    "descend",
    "explore",
    "figures",
    "plot",
    "sweep",
]
