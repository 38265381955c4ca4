"""How far each row lies within the components and off them."""

import numpy as np
from matplotlib.axes import Axes

from pcalib.core.arrays import ratio
from pcalib.core.table import Data
from pcalib.pca import PCA
from pcalib.plot.canvas import ByRow, axes, require
from pcalib.plot.names import Names
from pcalib.plot.palette import ERROR
from pcalib.plot.rows import row_names, row_values, scatter


def outliers(
    pca: PCA, X: Data, *, alpha: float = 0.01, hue: ByRow = None, ax: Axes | None = None
) -> Axes:
    """Plot each row's T² and Q against their limits, from ``pca.outliers(X, alpha)``.

    Of the rows beyond a limit, the ten farthest are ringed and named. If a few rows
    would squash the rest, an axis turns logarithmic from a power of ten near its limit. If
    the kept components leave no residual, T² is drawn against the position of each row.

    For the rows of the fit, the limit of Q falls as T² rises. Rows with missing cells have
    limits of their own, so then each distance is drawn as a multiple of its limit.

    Parameters
    ----------
    pca : PCA
        A fitted model.
    X : table of shape (n, p)
        The rows of the fit, or new ones.
    alpha : float
        The chance that an ordinary row exceeds each limit.
    hue : name of an index level, or vector of shape (n,), optional
        What to colour the rows by, as in :func:`scores`.
    ax : Axes, optional
        Where to draw; a new figure by default.

    Returns
    -------
    Axes
        The Axes drawn on.

    Examples
    --------
    >>> from pcalib import PCA, datasets, plot
    >>> crime = datasets.state_crime()
    >>> ax = plot.outliers(PCA(2).fit(crime), crime)
    >>> "District of Columbia" in [text.get_text() for text in ax.texts]
    True
    """
    require(pca, PCA)
    table = pca.outliers(X, alpha=alpha)
    n, flagged = len(table), np.flatnonzero(table["outlier"])
    points, limits = np.array(table[["t2", "q"]]), table[["t2_limit", "q_limit"]].values
    excess = ratio(points, limits)
    labels = ["T² (within the components)", "Q (off the components)"]
    if np.ptp(limits[:, 0]):  # rows with missing cells have limits of their own
        points, limits = excess.copy(), np.sign(limits)
        labels = [f"{label} ÷ its limit" for label in labels]
    hue, ax = row_values("hue", hue, X, n), axes(ax)
    for i, (xy, label) in enumerate(zip("xy", labels, strict=True)):
        if 0 < 8 * (limit := limits[:, i].max()) < (top := points[:, i].max()):
            bend = 10 ** np.ceil(np.log10(limit / 2))
            span = max(1, np.log10(top / bend) / 2)
            getattr(ax, f"set_{xy}scale")("symlog", linthresh=bend, linscale=span)
            getattr(ax, f"set_{xy}ticks")([bend / 2], [f"{bend / 2:g}"], minor=True)
            label += f"\nlog scale above {bend:g}"
        ax.set(**{f"{xy}label": label})
    ax.axvline(limits[0, 0], color=ERROR, linestyle="--", linewidth=1)
    t2, first = np.unique(points[:, 0], return_index=True)
    x = np.union1d(np.linspace(0, limits[0, 0], 200), np.linspace(0, t2[-1], 200))
    line = np.column_stack([x, np.interp(x, t2, limits[first, 1])])
    if points[:, 1].any():
        ax.plot(*line.T, "--", color=ERROR, linewidth=1)
    else:
        points[:, 1] = np.arange(n)
        ax.set_ylabel("row (Q is 0 for all)")
    scatter(ax, points, hue, legend=True)
    worst = flagged[np.argsort(-excess[flagged].max(axis=1), kind="stable")[:10]]
    ax.plot(*points[worst].T, "o", color=ERROR, fillstyle="none", markersize=7)
    remark = f"dashed: limits at α = {alpha:g}; {len(flagged):,} of {n:,} rows beyond\n"
    names, tips = Names(ax, points, remark), points[worst]
    upright = np.linspace((limits[0, 0], 0), (limits[0, 0], ax.dataLim.y1), 200)
    names.marks = np.vstack([points, line, upright])
    names.add("rows", row_names(X, worst)[0], tips, 0 * tips, len(flagged))
    return ax
