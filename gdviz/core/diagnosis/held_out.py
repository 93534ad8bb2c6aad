"""How the validation rows fare. Only a sample of the steps is looked at, so no best is named."""

import numpy as np

from gdviz.core.descent.history import History
from gdviz.core.notation import count, show

_CLEARLY = 0.9  # of the last validation loss. A smaller dip hardly shows in a picture.
_SPECK = 1e-3  # of the target's variance. Two losses this close fit alike, whatever their ratio.


def about_validation(history: History, opens: bool) -> str:
    """In a sentence or two. `opens` says that none comes before them."""
    model = history.settings.problem.model
    if not (model and model.validation):
        return ""
    losses = history.validation_sample
    last, said = losses[history.steps], []
    the_loss = "At the end, the validation loss" if opens else "The validation loss"
    if not np.isfinite(last):
        return f"{the_loss} cannot be computed."
    if model.classes:
        rows, y = model.validation
        wrong = int(np.count_nonzero((model.predict(history.thetas[:, -1], rows) > 0.5) != y))
        how_many = f"{wrong:,} are" if wrong > 1 else "1 is" if wrong else "none is"
        said.append(f"Of {count(len(y), 'validation row')}, {how_many} wrong.")
    if (step := _better_step(history)) is not None:
        when = f"at step {step:,}" if step else "before the first step"
        earlier = f"{when} it was only {show(losses[step], 3)}"
        said.append(f"{the_loss} is {show(last, 3)}, but {earlier}.")
    elif not model.classes:
        said.append(f"{the_loss} is {show(last, 3)}.")
    return " ".join(said)


def overfits(history: History) -> bool:
    """Whether J has fallen since a step at which the validation loss was clearly lower."""
    step = _better_step(history)
    return step is not None and bool(history.losses[-1] < history.losses[step])


def _better_step(history: History) -> int | None:
    """The sampled step with the least validation loss, if that is clearly under the last."""
    model, losses = history.settings.problem.model, history.validation_sample
    if not (model and losses and np.isfinite(last := losses[history.steps])):
        return None
    step = min((each for each in losses if np.isfinite(losses[each])), key=losses.__getitem__)
    clear = losses[step] < min(_CLEARLY * last, last - _SPECK * model.y.var())
    return step if clear else None
