"""A function that a check hands to the learner."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NoReturn

Code = Callable[..., Any]


class Uncalled(TypeError):
    """A given function was used as if it were a number."""


@dataclass(frozen=True)
class Given:
    """A function among a case's arguments, with the formula that messages show for it.

    >>> Given("2θ", lambda theta: 2 * theta)(3)
    6
    """

    formula: str
    function: Code
    name: str = "function"  # of the argument, which the check fills in

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        return self.function(*arguments, **named)

    @property
    def __wrapped__(self) -> Code:
        return self.function

    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise Uncalled(self.name)

    __add__ = __sub__ = __mul__ = __truediv__ = __matmul__ = __pow__ = _refuse
    __radd__ = __rsub__ = __rmul__ = __rtruediv__ = __rmatmul__ = __rpow__ = _refuse
    __neg__ = __abs__ = __float__ = __lt__ = __le__ = __gt__ = __ge__ = _refuse
    __getitem__ = __array__ = __array_ufunc__ = _refuse
