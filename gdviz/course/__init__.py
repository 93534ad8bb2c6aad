"""Around the lessons: exercise checks, the playground, export and the command line."""

import lazy_loader

__getattr__, __dir__, _ = lazy_loader.attach(__name__, ["check", "figures"])
