"""The mistakes that the checks know. A hint says where to look, never what to write."""

from typing import NamedTuple


class Mistake(NamedTuple):
    """One name may have several hints, as a mistake looks different in a formula and a loop."""

    name: str | None
    hint: str


SIGN = Mistake("sign", "The sign is wrong. Look at the order of each subtraction.")
UPHILL = Mistake("sign", "Your steps go uphill, so the loss grows. Which way does a slope point?")
SCALE = Mistake(
    "scale", "Your numbers are off by a fixed factor. Look at what you multiply and divide by."
)
STRIDE = Mistake(
    "scale", "Your steps go the right way, but their size is wrong. What sets the size of a step?"
)
BROADCAST = Mistake(
    "broadcast",
    "Two arrays have shapes that do not fit. NumPy combines shapes (m, 1) and (m,) into an "
    "m × m table, with no warning. Print the shape of each array.",
)
INTERCEPT = Mistake("intercept", "θ₀ is left out. It is a parameter too, like the others.")
SEQUENTIAL = Mistake(
    "sequential",
    "One parameter moves before the next partial is taken. "
    "At which point should all the partials of one step be taken?",
)
ALIASING = Mistake(
    "aliasing",
    "A point that you saved changed later. A list holds the array itself, not its values at "
    "that time. Which line changes an array in place?",
)
SAME_ARRAY = Mistake(
    "aliasing",
    "The nudge has no effect. After b = a, both names mean the same array. "
    "Do you compare J at two different points?",
)
INTEGER = Mistake(
    "integer",
    "An array of integers cannot hold fractions. Print the dtype of each array that you write to.",
)
STALE = Mistake("stale", "Every step uses the first gradient. Is the slope the same after a step?")
LEFTOVER = Mistake(
    "stale", "Each round of the loop keeps something from the round before. What should start anew?"
)
