"""Checks that run a learner's function on small problems, and say what went wrong.

`__init__.pyi` lists the names. Each check is made when it is first used.

>>> from gdviz.course import check
>>> def my_step(theta, slope, alpha):
...     return theta + alpha * slope
>>> check.step(my_step).mistake
'sign'
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
