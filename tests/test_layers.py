import ast
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import gdviz

LAYERS = ["core", "datasets", "scenes", "render", "course"]
PAINTING = {"matplotlib", "mpl_toolkits", "anywidget", "ipywidgets", "IPython", "PIL"}


def imports(layer):
    for file in (Path(gdviz.__file__).parent / layer).rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom):
                assert not node.level, f"{file.name} has a relative import"
                yield from (f"{node.module}.{alias.name}".split(".") for alias in node.names)
            elif isinstance(node, ast.Import):
                yield from (alias.name.split(".") for alias in node.names)


@pytest.mark.parametrize("layer", LAYERS)
def test_imports_point_one_way(layer):
    used = {".".join(parts[1:2]) for parts in imports(layer) if parts[0] == "gdviz"}
    assert used <= set(LAYERS[: LAYERS.index(layer) + 1])


@pytest.mark.parametrize("layer", LAYERS[:3])
def test_numbers_and_scenes_know_no_painter(layer):
    assert not PAINTING & {parts[0] for parts in imports(layer)}


def test_slow_libraries_load_only_when_needed():
    code = "import sys, gdviz; gdviz.explore(lambda t: t * t, 1); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    assert not {"sympy", "pandas", "matplotlib", "torch"} & set(loaded.stdout.split())


def test_every_package_that_we_import_is_declared():
    project = tomllib.loads(
        (Path(gdviz.__file__).parents[1] / "pyproject.toml").read_text("utf-8")
    )["project"]
    wanted = project["dependencies"] + [
        r for e in ("present", "lite") for r in project["optional-dependencies"][e]
    ]
    declared = {canonicalize_name(Requirement(each).name) for each in wanted}
    owners = packages_distributions()
    used = {parts[0] for layer in LAYERS for parts in imports(layer)}
    for module in used - {"gdviz", *sys.stdlib_module_names}:
        assert declared & set(map(canonicalize_name, owners[module])), module


def test_each_name_can_be_the_first_that_is_used():
    code = """
import sys, gdviz
assert not {"numpy", "ipywidgets"} & set(sys.modules)
for name in gdviz.__all__:
    for module in [each for each in sys.modules if each.startswith("gdviz")]:
        del sys.modules[module]
    getattr(__import__("gdviz"), name)
"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_players_checks_and_data_need_neither_matplotlib_nor_pandas(tmp_path):
    code = """
import sys
sys.modules.update(matplotlib=None, pandas=None, PIL=None)
import gdviz as gd
player = gd.explore(gd.Regression(*gd.datasets.penguins("flipper_length_mm", "body_mass_g")))
player._ipython_display_()
gd.Playground()._ipython_display_()
gd.check.step(lambda theta, slope, alpha: theta - alpha * slope).figure().save("step.html")
"""
    subprocess.run([sys.executable, "-c", code], check=True, cwd=tmp_path, capture_output=True)
