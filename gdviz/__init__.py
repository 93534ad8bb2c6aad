"""Gradient descent you can put your hands on.

`__init__.pyi` lists the names. Each is loaded when it is first used.

>>> import gdviz as gd
>>> gd.descend(lambda t: (t - 2.5)**2 - 1, start=0, alpha=0.1).status
'converged'
"""

import lazy_loader

from gdviz.core.platforms import prepare as _prepare

_prepare()
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
