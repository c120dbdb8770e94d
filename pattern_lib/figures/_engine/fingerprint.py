"""A short text that changes when a figure's content does, and not with fonts or last bits.

nbval ignores images but compares this text, which is stored beside each picture.
"""

import hashlib
from collections import Counter

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import Collection, PathCollection
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from matplotlib.lines import Line2D
from matplotlib.patches import FancyArrowPatch, Patch
from matplotlib.quiver import Quiver
from matplotlib.text import Annotation, Text
from matplotlib.transforms import Transform
from numpy.typing import ArrayLike, NDArray

from .stage import contents

MIME_TYPE = "application/vnd.pattern-lib.fingerprint"


def fingerprint(figure: Figure) -> str:
    """One line for each panel: its labels, what it holds, and a digest of where that lies."""
    return "\n".join(_describe_panel(ax) for ax in figure.axes if ax.get_visible())


def _describe_panel(ax: Axes) -> str:
    shown = [artist for artist in contents(ax) if artist.get_visible()]
    kinds = Counter(type(artist).__name__ for artist in shown)
    limits = " ".join(f"{limit:z.4g}" for limit in (*ax.get_xlim(), *ax.get_ylim()))
    details = [ax.get_xscale(), ax.get_yscale(), ax.get_aspect()]
    described = [(_describe(artist, ax), _label(artist), artist.get_alpha()) for artist in shown]
    digest = hashlib.sha256(repr((details, described)).encode()).hexdigest()[:12]
    tally = ", ".join(f"{n} {kind}" for kind, n in sorted(kinds.items()))
    return " | ".join([ax.get_title(), ax.get_xlabel(), ax.get_ylabel(), limits, tally, digest])


def _describe(artist: Artist, ax: Axes) -> object:
    def placed(points: ArrayLike, transform: Transform) -> bytes:
        """The set of points, in thousandths of the panel. Their order may vary, so it is lost."""
        with np.errstate(all="ignore"):
            fractions = (transform - ax.transAxes).transform(np.reshape(points, (-1, 2)))
        return np.unique(_rounded(np.clip(fractions, -9, 9)) @ [1, 10**5]).tobytes()

    match artist:
        case Line2D():
            look = to_hex(artist.get_color()), artist.get_marker(), artist.get_linestyle()
            return placed(artist.get_xydata(), artist.get_transform()), look
        case Annotation():
            return artist.get_text(), _rounded([artist.xy, artist.xyann]).tobytes()
        case Text():
            return artist.get_text(), _rounded(artist.get_unitless_position()).tobytes()
        case Quiver():
            tips = artist.XY + np.column_stack([artist.U, artist.V])
            return placed(artist.XY, ax.transData), placed(tips, ax.transData)
        case PathCollection() if artist.get_offset_transform() is ax.transData:
            return placed(artist.get_offsets(), ax.transData), _colours(artist)
        case Collection():
            corners = [placed(path.vertices, artist.get_transform()) for path in artist.get_paths()]
            return corners, _colours(artist)
        case Patch() if not isinstance(artist, FancyArrowPatch):  # whose shape follows the fonts
            outline = placed(artist.get_path().vertices, artist.get_transform())
            return outline, to_hex(artist.get_facecolor()), to_hex(artist.get_edgecolor())
        case AxesImage():
            return _rounded(artist.norm(np.asarray(artist.get_array()))).tobytes()
    return None


def _label(artist: Artist) -> str:
    label = str(artist.get_label())
    return "" if label.startswith("_") else label


def _colours(collection: Collection) -> bytes:
    collection.update_scalarmappable()
    return _rounded(collection.get_facecolor()).tobytes()


def _rounded(values: ArrayLike) -> NDArray[np.int64]:
    """Thousandths. The odd offset keeps round numbers, which are common, far from a step."""
    finite = np.nan_to_num(np.asarray(values, dtype=float), nan=-99, posinf=99, neginf=-99)
    return np.asarray(np.floor(1000 * finite + 0.381966), dtype="<i8")
