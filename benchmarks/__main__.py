"""`python -m benchmarks [PART ...]` prints Markdown tables. With no PART, it runs all."""

import sys
from importlib import import_module

PARTS = [
    "hand",
    "waiting",
    "recording",
    "losses",
    "models",
    "video",
    "data",
    "course",
    "checks",
    "teaching",
    "lite",
    "endurance",
]

for part in sys.argv[1:] or PARTS:
    if part not in PARTS:
        sys.exit(f"The parts are: {', '.join(PARTS)}")
    print(f"\n### {part}\n", flush=True)
    import_module(f"benchmarks.{part}").main()
