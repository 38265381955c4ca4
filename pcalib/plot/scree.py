"""The variance of each component."""

import numpy as np
from matplotlib.axes import Axes

from pcalib.core.wording import percent
from pcalib.pca import PCA
from pcalib.plot.canvas import axes, require
from pcalib.plot.palette import GUIDE, INK

MOST_COMPONENTS = 70  # that get a bar each


def scree(pca: PCA, *, ax: Axes | None = None) -> Axes:
    """Plot each component's percentage of the variance, the discarded ones in grey.

    The bars run to the twentieth component, or to twice the number kept if that is
    more. In place of more than 70 bars, a curve shows every component along a
    logarithmic axis. If most shares are too small to see, a curve shows them on a
    logarithmic scale. The legend gives the total share kept and discarded.

    A fit of a few components of a large table does not compute the others, and the axis
    then says so. To choose how many to keep, plot ``PCA().fit(X)``.

    Parameters
    ----------
    pca : PCA
        A fitted model.
    ax : Axes, optional
        Where to draw; a new figure by default.

    Returns
    -------
    Axes
        The Axes drawn on.

    Examples
    --------
    >>> from pcalib import PCA, datasets, plot
    >>> ax = plot.scree(PCA(2).fit(datasets.penguins()))
    >>> [text.get_text() for text in ax.get_legend().get_texts()]
    ['2 kept: 88.2%', 'discarded: 11.8%']
    """
    require(pca, PCA)
    k, shares = pca.n_components_, np.asarray(pca.spectrum_)
    count, kept = min(len(shares), max(20, 2 * k)), shares[:k].sum()
    many = count > MOST_COMPONENTS
    heights = 100 * shares[: None if many else count]
    real = heights > 1e-20  # the rest are rounding errors
    steep = real.sum() > 2 and np.median(heights[real]) < heights[0] / 300
    ax, numbers = axes(ax), np.arange(1, len(heights) + 1)
    labels = f"{k:,} kept: {percent(kept)}", f"discarded: {percent(1 - kept)}"
    for i, color in enumerate([INK, GUIDE]):
        part, label = ((numbers > k) == i) & (real | (not steep)), labels[i]
        if part.any() and (many or steep):
            ax.plot(numbers[part], heights[part], ".-", color=color, label=label)
        elif part.any():
            bars = ax.bar(numbers[part], heights[part], 0.75, color=color, label=label)
            values = [percent(h / 100)[:-1] * (count <= 20) for h in heights[part]]
            ax.bar_label(bars, values, padding=2, size="x-small", color="0.3")
    cut = f" (the first {count})" if len(heights) < len(shares) else ""
    if len(shares) == k and kept < 1 - 1e-9:  # the solver stopped at k
        cut = f" (those discarded hold {percent(1 - kept)}, and were not computed)"
    ax.set(xlabel=f"component{cut}", ylabel="variance explained (%)", ymargin=0.15)
    ax.set(xscale="log" if many else "linear", yscale="log" if steep else "linear")
    if not many:
        ax.set_xticks(numbers if count <= 12 else [1, *numbers[4::5]])
    ax.legend(loc="upper right", frameon=False, fontsize="small")
    return ax
