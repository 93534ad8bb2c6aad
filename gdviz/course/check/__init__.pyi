from .exercises.batches import batch_gradient, epoch
from .exercises.classes import logistic_gradient, logistic_loss, probability
from .exercises.clinic import fourth_gradient, train, whole_rows
from .exercises.curves import moves, multistart, wave_gradient
from .exercises.lines import fit, gradient, loss, predict
from .exercises.loops import descent, settle
from .exercises.networks import backpropagation, forward, network_step
from .exercises.overfitting import best_step, penalty, ridge_gradient
from .exercises.rules import adagrad, adam, momentum, rmsprop
from .exercises.scaling import original_units, standardize
from .exercises.searches import line_search, newton, newton_step
from .exercises.slopes import partials, slope
from .exercises.steps import error_after, step, steps_needed, walk
from .feedback import Feedback
from .given import Given
from .making import make
from .mistakes import Family, Mistake, multiples

__all__ = [
    "Family",
    "Feedback",
    "Given",
    "Mistake",
    "adagrad",
    "adam",
    "backpropagation",
    "batch_gradient",
    "best_step",
    "descent",
    "epoch",
    "error_after",
    "fit",
    "forward",
    "fourth_gradient",
    "gradient",
    "line_search",
    "logistic_gradient",
    "logistic_loss",
    "loss",
    "make",
    "momentum",
    "moves",
    "multiples",
    "multistart",
    "network_step",
    "newton",
    "newton_step",
    "original_units",
    "partials",
    "penalty",
    "predict",
    "probability",
    "ridge_gradient",
    "rmsprop",
    "settle",
    "slope",
    "standardize",
    "step",
    "steps_needed",
    "train",
    "walk",
    "wave_gradient",
    "whole_rows",
]
