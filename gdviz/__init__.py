"""Gradient descent you can put your hands on."""

from gdviz.core.descent import descend, sweep
from gdviz.core.function import Function
from gdviz.core.recorder import Recorder
from gdviz.core.regression import Regression
from gdviz.core.rules import AdaGrad, Adam, Momentum, Nesterov, RMSProp
from gdviz.core.trace import Trace
