"""Tell an exercise that has not been tried from one that is wrong."""

import ast
import inspect
import textwrap

from gdviz.course.check.feedback import Feedback
from gdviz.course.check.given import Code
from gdviz.render.notebook import offline_bytes

_IN_A_NOTEBOOK = (
    "Not tried yet. Take your time.\n"
    "Put your code in place of each ... and make sure that the function returns its answer. "
    "Then run its cell and this check again."
)
_ON_A_PAGE = (
    "This page cannot check an answer.\n"
    "Work yours out on paper, or open this notebook in JupyterLab to have it checked."
)
NOT_TRIED = Feedback(
    passed=False,
    mistake=None,
    message=_ON_A_PAGE if offline_bytes() else _IN_A_NOTEBOOK,
    attempted=False,
)


def is_blank(f: Code, error: BaseException | None) -> bool:
    """Whether a blank explains why `f` failed."""
    if isinstance(error, NotImplementedError):
        return True
    if "'ellipsis'" in str(error):
        return True
    # Some blanks leave no sign in what happens: `if ...:` is simply true.
    try:
        return _holds_dots(ast.parse(textwrap.dedent(inspect.getsource(f))))
    except (OSError, TypeError, SyntaxError):
        return hasattr(f, "__code__") and ... in f.__code__.co_consts


def _holds_dots(node: ast.AST) -> bool:
    if isinstance(node, ast.Constant):
        return node.value is ...
    if isinstance(node, ast.Subscript):  # X[..., 0] is NumPy, not a blank
        return _holds_dots(node.value)
    return any(map(_holds_dots, ast.iter_child_nodes(node)))
