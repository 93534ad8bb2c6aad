"""The syllabus's loss functions."""


def parabola(t):
    return (t - 2.5) ** 2 - 1


def double_well(t):
    return t**4 - 4 * t**2 + t


def bowl(x, y):
    return x**2 + y**2


def ravine(x, y):
    return x**2 + 100 * y**2


def rosenbrock(x, y):
    return (1 - x) ** 2 + 100 * (y - x**2) ** 2
