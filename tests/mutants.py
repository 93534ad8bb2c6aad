"""Change each exercise's solution in every small way, and hold its check to account.

`python tests/mutants.py` tries them all, and prints the share whose mistake is named.
"""

import ast
import contextlib
import copy
import io
import re
import sys
import warnings
from collections import Counter

import numpy as np
from exercises import EXERCISES, MISTAKES, compiled, edited, fresh

import gdviz as gd

SEEDS = range(9)
_SWAPS = [
    [ast.Add, ast.Sub, ast.Mult, ast.Div, ast.Pow, ast.MatMult, ast.BitXor],
    [ast.Lt, ast.LtE, ast.Gt, ast.GtE],
    [ast.And, ast.Or],
    [ast.BitOr, ast.BitAnd],
]
_WORDS = [["mean", "sum"], ["max", "min"], ["any", "all"], ["std", "var"], ["sin", "cos", "tanh"]]


def _others(node, names):
    """What one node may become."""
    for family in _SWAPS:
        if type(node) in family:
            yield from (kind() for kind in family if kind is not type(node))
    match node:
        case ast.BinOp(left=left, op=op, right=right):
            yield from (left, right, ast.BinOp(right, op, left))
        case ast.BoolOp(values=parts):
            yield from parts
        case ast.UnaryOp(operand=part) | ast.Subscript(value=part, ctx=ast.Load()):
            yield part
        case ast.Constant(value=int() | float() as number):
            yield from map(ast.Constant, {number + 1, number - 1, number * 2, 0} - {number})
        case ast.Name(id=name, ctx=ast.Load()) if name in names:
            yield ast.UnaryOp(ast.USub(), node)
            yield from (ast.Name(other, ast.Load()) for other in names if other != name)
        case ast.Attribute(value=part, attr=word):
            yield part
            like = (other for words in _WORDS if word in words for other in words if other != word)
            yield from (ast.Attribute(part, other, ast.Load()) for other in like)
        case ast.Call(func=function, args=given, keywords=named):
            yield from [function, *given[:1]]
            yield from [ast.Call(function, given, [])] * bool(named)
        case ast.Return(value=value):
            yield ast.Expr(value)
        case ast.Assign(targets=[ast.Name(id=name)], value=ast.BinOp(left=ast.Name(id=same))) if (
            name == same
        ):
            yield ast.AugAssign(node.targets[0], node.value.op, node.value.right)
        case ast.AugAssign(target=target, op=op, value=value):
            yield ast.Assign([target], value, lineno=1)
        case ast.While(test=test, body=body):
            yield ast.If(test, body, [])


def _reordered(body):
    """A block with a line dropped, swapped with the next, or moved into or out of a loop."""
    for i, line in enumerate(body):
        yield [*body[:i], ast.Pass(), *body[i + 1 :]]
        yield [*body[:i], *body[i + 1 : i + 2], line, *body[i + 2 :]]
        if isinstance(line, ast.For | ast.While):
            before, inside, after = body[:i], line.body, body[i + 1 :]
            for outer, inner, later in [
                (before[:-1], before[-1:] + inside, after),
                (before, inside + after[:1], after[1:]),
                (before + inside[:1], inside[1:], after),
                (before, inside[:-1], inside[-1:] + after),
            ]:
                loop = copy.copy(line)
                loop.body = inner or [ast.Pass()]
                yield [*outer, loop, *later]


def mutants(source):
    tree = ast.parse(source)
    nodes, found = list(ast.walk(tree)), {}
    names = [n.arg for n in nodes if isinstance(n, ast.arg)]
    names += [n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]
    names = [name for name in dict.fromkeys(names) if name != "_"]
    for parent in nodes[1:]:
        for field, held in ast.iter_fields(parent):
            if isinstance(held, list):
                options = [
                    [*held[:i], new, *held[i + 1 :]]
                    for i, old in enumerate(held)
                    for new in _others(old, names)
                ]
                options += list(_reordered(held)) if field == "body" else []
            else:
                options = list(_others(held, names))
            for option in options:
                setattr(parent, field, option)
                found[ast.unparse(tree)] = None
            setattr(parent, field, held)
    found.pop(ast.unparse(tree), None)
    return [each for each in found if _compiles(each)]


def _compiles(source):
    try:
        with warnings.catch_warnings(action="ignore"):
            compiled(source)
    except (SyntaxError, TypeError):
        return False
    return True


def _flat(value):
    if isinstance(value, list | tuple):
        return np.hstack([[], *map(_flat, value)])
    return np.ravel(np.array(value, float))


def outcome(f, check, seed, variant=0, visits=False, change=lambda given: given):
    """The numbers that a function gives for fresh inputs, or what it gives instead."""
    given, seen, lines = change(list(fresh(check, seed, variant))), [], iter(range(20_000))
    if visits and check == "steps_needed":  # a count alone says too little
        slope = given[0]
        given[0] = lambda t: (seen.append(float(t)), slope(t))[1]

    def limit(frame, *_):
        next(lines)
        return limit

    before = sys.gettrace()
    with warnings.catch_warnings(action="ignore"), contextlib.redirect_stdout(io.StringIO()):
        sys.settrace(lambda frame, *_: limit if frame.f_code.co_filename == "<string>" else None)
        try:
            result = f(*given)
            return result if result is None else _flat([list(dict.fromkeys(seen))[:3], result])
        except Exception as error:
            return type(error)
        finally:
            sys.settrace(before)


def same(one, other, check):
    if not (isinstance(one, np.ndarray) and isinstance(other, np.ndarray)):
        return one is other
    share = {"slope": 0.02, "partials": 0.02, "multistart": 1e-3}.get(check, 1e-5)
    return one.shape == other.shape and np.allclose(one, other, share, 1e-6, equal_nan=True)


@np.errstate(all="ignore")
def _is_like(f, check, source):
    """Whether `f` does what `source` does. A C in it is a positive factor, fitted for each seed."""
    for seed in SEEDS:

        def both(g, seed=seed):
            return [outcome(g, check, seed, variant, visits=True) for variant in (0, 1)]

        got, factor = both(f), 1.0
        if re.search(r"\bC\b", source):
            low, high = (both(compiled(source, C=c)) for c in (1e-12, 1))
            trios = zip(low, high, got, strict=True)
            usable = (trio for trio in trios if all(isinstance(a, np.ndarray) for a in trio))
            numbers = (each for trio in usable for each in zip(*trio, strict=False))
            factor = next(
                ((mine - a) / (b - a) for a, b, mine in numbers if abs(b - a) > 1e-7), 1.0
            )
        like = zip(got, both(compiled(source, C=factor)), strict=True)
        if not (factor > 0 and all(same(*pair, check) for pair in like)):
            return False
    return True


def _ignores(f, check, place):
    def other(given):
        return [*given[:place], object(), *given[place + 1 :]]

    return all(same(outcome(f, check, s), outcome(f, check, s, change=other), check) for s in SEEDS)


def is_true(name, source, right, check):
    """Whether a function makes the mistake of this name, judged without the check."""
    f = compiled(source)
    got = [(outcome(f, check, seed), outcome(right, check, seed)) for seed in SEEDS]
    wrong = [mine for mine, true in got if not same(mine, true, check)]
    if name == "no_return":
        return all(mine is None for mine, _ in got)
    if name == "power":
        return "^" in source
    if name == "uncalled":
        pairs = zip(f.__code__.co_varnames, fresh(check, 0), strict=False)
        body = source.partition("\n")[2]
        functions = [*(name for name, given in pairs if callable(given)), r"np\.\w+"]
        return any(re.search(rf"\b{name}\b(?!\()", body) for name in functions)
    if name in ("called_number", "array_test"):
        return any(mine in (TypeError, ValueError) for mine in wrong if isinstance(mine, type))
    if name == "unused":
        return any(_ignores(f, check, place) for place in range(len(fresh(check, 0))))
    if name == "integer" and not wrong:  # the fresh inputs hold no integers
        return True
    if name == "broadcast":

        def columns(given):
            flat = [isinstance(a, np.ndarray) and a.ndim == 1 and a.dtype == float for a in given]
            return [a[:, None] if is_flat else a for a, is_flat in zip(given, flat, strict=True)]

        pairs = zip(SEEDS, got, strict=True)
        if all(same(outcome(f, check, s, change=columns), true, check) for s, (_, true) in pairs):
            return True
    return any(_is_like(f, check, edited(check, edit)) for edit in MISTAKES[check].get(name, []))


def judged(exercise, source):
    """What the check makes of a mutant, or what is false in that."""
    check, f, right = exercise.check, compiled(source), compiled(exercise.solution)
    feedback = getattr(gd.check, check)(f)
    if feedback.passed:
        alike = all(same(outcome(f, check, s), outcome(right, check, s), check) for s in SEEDS)
        return "same" if alike else "FALSE: it passes"
    if not feedback.attempted:
        return "FALSE: it is called a blank"
    if feedback.mistake:
        true = is_true(feedback.mistake, source, right, check)
        return "named" if true else f"FALSE: it is not {feedback.mistake}"
    return "error" if "stopped with an error" in feedback.message else "shown"


if __name__ == "__main__":
    counts = Counter()
    for exercise in EXERCISES:
        if sys.argv[1:] and not exercise.title.startswith(tuple(sys.argv[1:])):
            continue
        with warnings.catch_warnings(action="ignore"):
            for source in mutants(exercise.solution):
                verdict = judged(exercise, source)
                counts[verdict.partition(":")[0]] += 1
                if verdict.startswith("FALSE"):
                    print(f"{exercise.title} {verdict}\n{source}\n", flush=True)
    wrong = counts.total() - counts["same"]
    print(f"{counts.total():,} mutants, {wrong:,} wrong: {dict(counts)}")
    print(f"{counts['named'] / wrong:.0%} of the wrong ones are named.")
