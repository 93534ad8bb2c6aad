from . import datasets
from .core.descent.recorder import Recorder
from .core.descent.rule import Rule
from .core.descent.rules import AdaGrad, Adam, LineSearch, Momentum, Nesterov, Newton, RMSProp
from .core.descent.runs import descend, sweep
from .core.descent.trace import Trace
from .core.problems.curve import Curve
from .core.problems.function import Function
from .core.problems.logistic import Logistic
from .core.problems.network import Network
from .core.problems.regression import Regression
from .course import check, figures
from .course.playground import Playground
from .render.player import Player
from .render.views import animate, explore, interact, plot

__all__ = [
    "AdaGrad",
    "Adam",
    "Curve",
    "Function",
    "LineSearch",
    "Logistic",
    "Momentum",
    "Nesterov",
    "Network",
    "Newton",
    "Player",
    "Playground",
    "RMSProp",
    "Recorder",
    "Regression",
    "Rule",
    "Trace",
    "animate",
    "check",
    "datasets",
    "descend",
    "explore",
    "figures",
    "interact",
    "plot",
    "sweep",
]
