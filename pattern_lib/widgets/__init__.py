"""What turns a figure into an explorer."""

from .explorer import Explorer, explore
from .source import show_source

__all__ = ["Explorer", "explore", "show_source"]
