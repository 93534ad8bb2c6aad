"""gdviz beside its peers, in one run. docs/speed.md has the figures and the method."""

import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "tests"))  # for the JupyterLab harness
