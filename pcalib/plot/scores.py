"""The rows by their scores: in a plane, in a grid of planes, or through time."""

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib import rc_context
from matplotlib.axes import Axes

from pcalib.core.arrays import Array
from pcalib.core.table import Data
from pcalib.pca import PCA
from pcalib.plot import rows
from pcalib.plot.canvas import ByRow, Numbers, axes, positions, require, titles
from pcalib.plot.names import COMPASS, Names
from pcalib.plot.palette import GUIDE, INK, component_colors

FEW_ROWS, LEADING, MOST_NAMES = 70, 10, 300  # all named; named among more; a full page
# The circle that holds 95% of a standard Gaussian in the plane.
RING = np.sqrt(-2 * np.log(0.05)) * COMPASS


def scores(
    pca: PCA,
    X: Data,
    *,
    hue: ByRow = None,
    components: Numbers = None,
    labels: bool | ByRow = None,
    legend: bool = True,
    ellipses: bool = False,
    kind: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Plot the rows of X by their scores: in a plane with equal scales, or through time.

    Parameters
    ----------
    pca : PCA
        A fitted model.
    X : table of shape (n, p)
        The rows to place: those of the fit, or new ones.
    hue : name of an index level, or vector of shape (n,), optional
        Groups get colours, markers and a legend; beyond the twenty largest they are
        pooled. A quantity gets a colour bar. A Series is matched to X by its index.
    components : sequence of int, optional
        The components across and up, counted from 1; by default the first two. A single
        component is drawn against the position of each row. Lines may be of up to ten.
    labels : bool, name of an index level, or vector of shape (n,), optional
        Whether to name the rows, or what to call them. By default rows that have names
        get them: all of up to 70 rows, and otherwise the ten farthest from the centre. A
        name with no clear place is left out, and a note gives the count: enlarge the
        figure for more.
    legend : bool
        Whether to draw the legend or the colour bar.
    ellipses : bool
        Mark each group's mean, and draw the ellipse that holds 95% of a Gaussian with the
        group's covariance. It shows the spread of the rows, not the error of the mean.
    kind : {"scatter", "line"}, optional
        Points in a plane, or a line for each component against the rows' dates (their
        positions, if they have none). The default is lines if each row has its own date
        in the index and ``hue``, ``labels`` and ``ellipses`` are not used.
    ax : Axes, optional
        Where to draw; a new figure by default.

    Returns
    -------
    Axes
        The Axes drawn on.

    Examples
    --------
    >>> from pcalib import PCA, datasets, plot
    >>> penguins = datasets.penguins()
    >>> ax = plot.scores(PCA().fit(penguins), penguins, hue="species", ellipses=True)
    >>> ax.get_xlabel()
    'PC1 (68.8%)'
    """
    Z, shown, headings = _scores_on(pca, X, components, 2)
    dated = [level for level in rows.levels_of(X) if level.dtype.kind == "M"]
    plain = hue is None and (labels is None or labels is False) and not ellipses
    if kind not in (None, "scatter", "line" if plain else None):
        raise ValueError('kind is "scatter", or "line" with no hue, labels or ellipses')
    if kind == "line" or (kind is None and plain and dated and dated[0].is_unique):
        frame, ax = pd.DataFrame(Z, dated[0] if dated else None, headings), axes(ax)
        look = {"palette": component_colors(shown), "dashes": False, "lw": 1}
        ax.set(xlabel="date" if dated else "row", ylabel="score")
        return sns.lineplot(frame, estimator=None, legend=legend, ax=ax, **look)
    n, hue = len(Z), rows.row_values("hue", hue, X, len(Z))
    count = LEADING if labels is None and n > FEW_ROWS else MOST_NAMES
    far = np.argsort(-np.linalg.norm(Z, axis=1), kind="stable")[:count]
    texts, real = rows.row_names(X, far)
    if labels is not None and not isinstance(labels, bool | np.bool_):
        given = pd.Series(rows.row_values("labels", labels, X, n))
        texts, labels = list(given.iloc[far].astype(str).fillna("")), True
    ax, points = crossed_axes(ax, headings), np.column_stack([Z, range(n)])[:, :2]
    rows.scatter(ax, points, hue, legend)
    names = Names(ax, points, _ellipses(ax, Z, hue) if ellipses else "")
    if labels or (labels is None and real):
        names.add("rows", texts, points[far], 0 * points[far], n)
    return ax


def pairs(
    pca: PCA, X: Data, *, hue: ByRow = None, components: Numbers = None
) -> sns.PairGrid:
    """Plot the scores on each pair of the leading components, with one legend.

    Each panel is filled by its points, so its two scales differ.

    Parameters
    ----------
    pca : PCA
        A fitted model, with at least two components.
    X : table of shape (n, p)
        The rows of the fit, or new ones.
    hue : name of an index level, or vector of shape (n,), optional
        What to colour the rows by, as in :func:`scores`.
    components : sequence of int, optional
        The components to pair, counted from 1; by default the first four kept.

    Returns
    -------
    seaborn.PairGrid
        The panels are its ``axes``, on a new ``figure``.

    Examples
    --------
    >>> from pcalib import PCA, datasets, plot
    >>> penguins = datasets.penguins()
    >>> plot.pairs(PCA(3).fit(penguins), penguins, hue="species").axes.shape
    (2, 2)
    """
    Z, _, names = _scores_on(pca, X, components, 4)
    if len(names) < 2:
        raise ValueError("pairs needs at least two components.")
    hue, frame = rows.row_values("hue", hue, X, len(Z)), pd.DataFrame(Z, columns=names)
    with rc_context({"figure.constrained_layout.use": False}):  # seaborn has its own
        grid = sns.PairGrid(frame, x_vars=names[:-1], y_vars=names[1:], corner=True)
    grid.figure.set_layout_engine("constrained")
    for i, j in zip(*np.tril_indices_from(grid.axes), strict=True):
        rows.scatter(grid.axes[i, j], Z[:, [j, i + 1]], hue, j == len(grid.axes) - 1)
    if (key := grid.axes[-1, -1].get_legend()) and len(names) > 2:  # the empty corner
        key.set(loc="upper right", bbox_to_anchor=(1, len(names) - 1), in_layout=False)
    return grid


def _scores_on(
    pca: PCA, X: Data, numbers: Numbers, usual: int
) -> tuple[Array, list[int], list[str]]:
    """The scores on the components to draw, their positions and their titles."""
    require(pca, PCA)
    shown = positions(numbers, pca.n_components_, usual)
    headings = [title + ", whitened" * pca.whiten for title in titles(pca, shown)]
    return np.asarray(pca.transform(X))[:, shown], shown, headings


def crossed_axes(ax: Axes | None, headings: list[str]) -> Axes:
    """An Axes with a titled line through the origin for each of one or two components."""
    if len(headings) > 2:
        raise ValueError(f"A plane takes two components, not {headings}.")
    ax = axes(ax, height=4.8)
    ax.set(xlabel=headings[0], ylabel=[*headings, "row"][1], xmargin=0.08, ymargin=0.08)
    ax.axvline(0, color=GUIDE, linewidth=0.8, linestyle="-", zorder=0)
    if len(headings) == 2:
        ax.axhline(0, color=GUIDE, linewidth=0.8, linestyle="-", zorder=0)
        shared = ax in ax.get_shared_x_axes() or ax in ax.get_shared_y_axes()
        ax.set_aspect("equal", adjustable="box" if shared else "datalim")
    return ax


def _ellipses(ax: Axes, Z: Array, hue: pd.Series | None) -> str:
    """Draw each group's mean and spread, and return the remark that explains them."""
    hue = pd.Series(np.zeros(len(Z))) if hue is None else hue
    if Z.shape[1] < 2 or rows.is_quantity(hue):
        raise ValueError("ellipses need two components, and a hue of groups or no hue.")
    groups, colors = rows.row_groups(hue)
    for name, color in colors.items():
        centre = (members := Z[groups == name]).mean(axis=0)
        ax.plot(*centre, "o", color=color, mec=INK, markersize=8, zorder=2.2)
        if len(members) > 2:
            _, sigma, Vt = np.linalg.svd(members - centre, full_matrices=False)
            outline = centre + RING * sigma / np.sqrt(len(members) - 1) @ Vt
            ax.fill(*outline.T, color=color, fill=False)
    return "ellipses: 95% of each group, if Gaussian\n"
