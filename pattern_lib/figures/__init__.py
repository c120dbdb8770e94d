"""The book's figures, one module for each notebook, and the means to make more."""

from . import draw
from ._engine.controls import Ladder, Menu, Player, Points, Slider, Switch, log_steps
from ._engine.handles import draggable, handle
from ._engine.scenes import Scene, scene
from ._engine.stills import picture
from .own_data import classifier_regions, covariance_explorer, lvq_explorer, metric_explorer
from .style import GREY, INK, class_name, colour, count, number, plain, tint

__all__ = [
    "GREY",
    "INK",
    "Ladder",
    "Menu",
    "Player",
    "Points",
    "Scene",
    "Slider",
    "Switch",
    "class_name",
    "classifier_regions",
    "colour",
    "count",
    "covariance_explorer",
    "draggable",
    "draw",
    "handle",
    "log_steps",
    "lvq_explorer",
    "metric_explorer",
    "number",
    "picture",
    "plain",
    "scene",
    "tint",
]
