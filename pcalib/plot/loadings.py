"""What each component is made of, variable by variable."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from pcalib.interface.varimax import Rotated
from pcalib.pca import PCA
from pcalib.plot import canvas
from pcalib.plot.palette import GUIDE, component_colors

MOST_BARS, TOP = 60, 20  # variables that all get bars, and how many do among more


def loadings(
    pca: PCA | Rotated,
    *,
    components: canvas.Numbers = None,
    kind: str | None = None,
    top: int | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Plot the weights of a PCA, or the correlations of its rotation, by variable.

    The axis says which. Weights are the entries of the unit directions,
    ``pca.components_``, and shrink as variables are added. A cut-off such as 0.4 is
    meant for correlations.

    Parameters
    ----------
    pca : PCA, or the result of ``varimax``
        A fitted model.
    components : sequence of int, optional
        The components to draw, counted from 1; by default the first three kept, or up to
        ten rotated ones.
    kind : {"bar", "line"}, optional
        By default lines if the values change smoothly from column to column, as in a
        spectrum or a yield curve, and otherwise bars.
    top : int, optional
        Draw bars for only this many variables, those that lead some component. By default
        all of up to 60 variables get bars, and 20 of more. The axis gives the count.
    ax : Axes, optional
        Where to draw; a new figure by default.

    Returns
    -------
    Axes
        The Axes drawn on.

    Examples
    --------
    >>> from pcalib import PCA, datasets, plot, varimax
    >>> pca = PCA(2).fit(datasets.state_crime())
    >>> plot.loadings(pca, top=4).get_xlabel()
    'weight in the unit direction'
    >>> plot.loadings(varimax(pca)).get_xlabel()
    'correlation with the rotated component'
    """
    if kind not in (None, "bar", "line"):
        raise ValueError(f'kind must be "bar" or "line", not {kind!r}.')
    if top is not None and (kind == "line" or top < 1 or top % 1):
        raise ValueError(f"top is a whole number from 1, for bars only: got {top!r}.")
    if isinstance(pca, Rotated):
        table, meaning = pca.loadings, "correlation with the rotated component"
    else:
        canvas.require(pca, PCA)
        table, meaning = pca.variables()["direction"], "weight in the unit direction"
        table.columns = canvas.titles(pca, range(pca.n_components_))
    smooth, p = _is_smooth(table.to_numpy().T[:3]), len(table)
    usual = 10 if isinstance(pca, Rotated) else 3
    shown = canvas.positions(components, table.shape[1], usual)
    table, colors = table.iloc[:, shown], component_colors(shown)
    if kind == "line" or (smooth and not kind and not top):
        return _curves(canvas.axes(ax), table, colors, meaning)
    ranks = table.abs().rank(method="first", ascending=False).min(axis=1)
    n = min(p, int(top or 0) or (p if p <= MOST_BARS else TOP))
    table = table[ranks.rank(method="first", na_option="bottom") <= n]
    labels = [canvas.folded(name) for name in table.index]
    lines = n * (1 + max(label.count("\n") for label in labels))
    ax = canvas.axes(ax, height=0.8 + max(0.15 * lines, 0.2 * n))
    table.plot.barh(ax=ax, color=colors, width=0.8, legend=False)
    size = min(9, ax.bbox.height * 72 / ax.figure.dpi / (1.1 * lines))
    ax.set_yticks(range(n), labels, size=size, **canvas.literal())
    some = f"the leading {n} of {p:,} variables" if n < p else ""
    ax.set(xlabel=meaning, ylabel=some, ylim=(n - 0.5, -0.5), axisbelow=True)
    ax.grid(axis="x", color=GUIDE, linewidth=0.5)
    canvas.side_legend(ax, ax.containers[-len(shown) :])
    return ax


def _is_smooth(V: np.ndarray) -> bool:
    """Whether the directions change far less from column to column than if shuffled."""
    if V.shape[1] <= MOST_BARS:  # shuffled, they would turn at two columns in three
        return bool(V.shape[1] > 6 and np.mean(np.diff(np.diff(V) > 0)) < 0.3)
    spread = np.abs(V - np.median(V, axis=1, keepdims=True)).mean(axis=1)
    return bool((np.abs(np.diff(V)).mean(axis=1) < 0.7 * spread).any())


def _curves(ax: Axes, table: pd.DataFrame, colors: list[str], meaning: str) -> Axes:
    """A curve for each component, against wavelength if the names are numbers."""
    x, p = pd.to_numeric(table.index.map(str), errors="coerce"), len(table)
    if not (x.is_monotonic_increasing or x.is_monotonic_decreasing):
        x, ticks = np.arange(p), np.linspace(0, p - 1, p if p <= 12 else 5, dtype=int)
        labels = [canvas.folded(name) for name in table.index[ticks]]
        ax.set_xticks(ticks, labels, rotation=30, ha="right", **canvas.literal())
    ax.set_xlabel(canvas.folded(table.index.name or "variable"), **canvas.literal())
    ax.set_ylabel(meaning)
    ax.axhline(0, color=GUIDE, linewidth=0.8, linestyle="-", zorder=0)
    ax.set_prop_cycle(color=colors, linestyle=np.resize(["-", "--", "-."], len(colors)))
    canvas.side_legend(ax, ax.plot(x, table.to_numpy(), label=list(table)))
    return ax
