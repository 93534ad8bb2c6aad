"""How long a user waits in JupyterLab: for a figure to appear, and for sliders to be ready."""

from statistics import median

from lab import Book

from benchmarks import peers
from benchmarks.hand import OURS, feel
from benchmarks.report import heading, ms, row, versus
from benchmarks.screen import screen

SETUP = f"""{OURS}
import math
random = np.random.default_rng(1)
many = random.normal(3, 2, 200_000)
noisy = 4 - 3 * many + random.normal(size=many.size)
"""
# Each explorer, and how many panels it has.
EXPLORERS = {
    "function, 1 parameter": ("gd.explore(J, 0, 0.1)", 2),
    "function, Rosenbrock": (
        "gd.explore(lambda a, b: (1-a)**2 + 100*(b-a*a)**2, (-1, 1), 1e-3)",
        3,
    ),
    "formula, 1 parameter": ("gd.explore('x^4 - 4x^2 + x', 2, 0.02)", 2),
    "formula, 2 parameters": ("gd.explore('x^2 + 10y^2 + sin(x y)', (2, 1), 0.02)", 3),
    "regression, 20 rows": ("gd.explore(gd.Regression(x, y), (1, 1), 0.01)", 4),
    "regression, 200,000 rows": ("gd.explore(gd.Regression(many, noisy))", 4),
    "scalars only, 1 parameter": ("gd.explore(lambda t: math.cosh(t - 1), 3, 0.1)", 2),
    "scalars only, Rosenbrock": (
        "gd.explore(lambda a, b: math.pow(1-a, 2) + 100*math.pow(b-a*a, 2), (-1, 1), 1e-3)",
        3,
    ),
}
REDRAWS = {
    2: peers.INTERACT,
    3: "fit = False" + peers.INTERACT_SURFACE,
    4: "fit = True" + peers.INTERACT_SURFACE,
}
_SENT = "sum(len(v) for v in player.get_state().values() if isinstance(v, (str, bytes)))"
_UNTIL = "const until = async done => { while (!done()) await new Promise(requestAnimationFrame) };"
_APPEAR = f"""async ([cell, selector]) => {{ {_UNTIL}
  const old = new Set(document.querySelectorAll(selector)), began = performance.now();
  jupyterapp.shell.currentWidget.content.activeCellIndex = cell;
  jupyterapp.commands.execute("notebook:run-cell");
  const drawn = picture => !old.has(picture) && picture.width > 300;
  await until(() => [...document.querySelectorAll(selector)].some(drawn));
  return (performance.now() - began) / 1000;
}}"""
_RELEASE = f"""async by => {{ {_UNTIL}
  const range = document.querySelector(".gdviz-range"), began = performance.now();
  range.valueAsNumber += by;
  for (const kind of ["input", "change"]) range.dispatchEvent(new Event(kind));
  await until(() => !document.querySelector(".gdviz-player[aria-busy=true]"));
  return (performance.now() - began) / 1000;
}}"""


def appearing(book: Book, cell: int, selector: str = ".gdviz-canvas") -> float:
    times = []
    for _ in range(6):
        times.append(book.page.evaluate(_APPEAR, [cell, selector]))
        book.page.wait_for_timeout(300)
    return median(times[1:])


def main() -> None:
    with screen() as display:
        lab = display.lab
        heading("from Run to a playable 60-step animation", "gdviz", "to_jshtml", "faster by")
        regression = "gd.descend(gd.Regression(x, y), (-8, 0.2), 0.003, max_steps=59)"
        for what, run, theirs in (
            ("parabola", "gd.descend(J, 0, 0.1)", peers.ANIMATION),
            ("four-panel regression", regression, peers.ANIMATION_SURFACE),
        ):
            shown = f"{theirs}from IPython.display import HTML\nHTML(animation.to_jshtml())"
            with lab.open(lab.write(SETUP, f"gd.animate({run})", shown, hidden=True)) as book:
                book.run_cell(0)
                versus(what, appearing(book, 1), appearing(book, 2, ".animation img"))

        print()
        redraw = {n: feel(display, c, ".noUi-handle").lag / 1000 for n, c in REDRAWS.items()}
        heading(
            "explore", "one interact redraw", "Run to working sliders", "release to ready", "sent"
        )
        for what, (call, panels) in EXPLORERS.items():
            with lab.open(lab.write(SETUP, f"(player := {call})", hidden=True)) as book:
                book.run_cell(0)
                opening = appearing(book, 1)
                sent = book.python(value=_SENT)
                ready = median(book.page.evaluate(_RELEASE, by) for by in (-1, -1, -1, 1, 1))
            waits = (f"{ms(wait)} ({wait / redraw[panels]:.1f}×)" for wait in (opening, ready))
            row(what, ms(redraw[panels]), *waits, f"{sent / 1000:.0f} kB")
