"""The rows of a table as points: what each is called, and its colour."""

from typing import Any

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib import colormaps, dates
from matplotlib.axes import Axes
from pandas.api.types import is_any_real_numeric_dtype

from pcalib.core.arrays import Array
from pcalib.core.labels import index_levels, per_row
from pcalib.core.table import Data
from pcalib.plot.canvas import ByRow, folded, literal, side_legend
from pcalib.plot.palette import DATA, GRADED, GROUPS, GUIDE, MARKERS, MORE_GROUPS

MOST_GROUPS, MOST_CODES = 20, 12  # more distinct whole numbers than this are a quantity
CROWD = 3000  # more points than this are specks


def row_values(name: str, given: ByRow, X: Data, n: int) -> pd.Series | None:
    """The values of the option ``name``, in the order of the n rows of X."""
    index = X.index if isinstance(X, pd.DataFrame) else None
    if isinstance(given, pd.Series) and index is not None and given.index.is_unique:
        given = given.reindex(index) if index.isin(given.index).all() else given
    return None if given is None else per_row(name, given, index, n).infer_objects()


def levels_of(X: Data) -> list[pd.Index]:
    """The levels of the index of a pandas frame. Other tables have none."""
    return index_levels(X.index) if isinstance(X, pd.DataFrame) and len(X) else []


def row_names(X: Data, rows: np.ndarray) -> tuple[list[str], bool]:
    """What to call these rows, and whether those are names and not mere numbers."""
    numbers, named = rows, []
    for level in levels_of(X):
        whole = level.dtype.kind in "iu" and level.is_unique
        if whole and (level.name in (None, "row") or level.min() in (0, 1)):
            numbers = level[rows]
        else:
            named.append(level)
    best = sorted(named, key=pd.Index.nunique)[-1:]
    for levels in (best, named) if named else ():
        if pd.MultiIndex.from_arrays(levels).duplicated().mean() < 0.2:
            parts = [level[rows].astype(str).fillna("") for level in levels]
            return [", ".join(row) for row in zip(*parts, strict=True)], True
    return [f"row {i}" for i in numbers], False


def is_quantity(hue: pd.Series) -> bool:
    """Whether ``hue`` is a measurement or a date, rather than a few group codes."""
    if is_any_real_numeric_dtype(hue):
        return hue.nunique() > (len(GROUPS) if (hue.dropna() % 1).any() else MOST_CODES)
    return hue.dtype.kind == "M" and hue.nunique() > MOST_CODES


def row_groups(hue: pd.Series) -> tuple[np.ndarray, dict[str, str]]:
    """Each row's group, and each group's colour. The smallest are pooled."""
    kinds = pd.Categorical(hue.convert_dtypes()).remove_unused_categories()
    names = kinds.categories.astype(str)
    largest = np.argsort(-kinds.value_counts(), kind="stable")[:MOST_GROUPS]
    kept, pool = names.isin(names[largest]), f"({len(names) - MOST_GROUPS:,} more)"
    groups = np.array([*names.where(kept, pool), "(missing)"], object)[kinds.codes]
    colors = dict(zip(names[kept], GROUPS + MORE_GROUPS, strict=False))
    colors |= {g: c for g, c in [(pool, GUIDE), ("(missing)", DATA)] if g in groups}
    return groups, colors


def scatter(ax: Axes, points: Array, hue: pd.Series | None, legend: bool) -> None:
    """Draw n × 2 points, smaller and fainter the more there are, coloured by ``hue``."""
    n = len(points)
    # In the table's order, the last group of a crowd would bury the others.
    order = np.random.default_rng(0).permutation(n) if n > CROWD else np.arange(n)
    (x, y), size = points[order].T, np.clip(500 / n**0.5, 2, 22)
    style: dict[str, Any] = {"s": size, "linewidth": 0, "rasterized": n > CROWD}
    style.update(alpha=np.clip(60 / n**0.5, 0.35, 0.9), zorder=2)
    if hue is None:
        ax.scatter(x, y, color=DATA, **style)
    elif is_quantity(hue := hue.iloc[order]):
        dated, shades = hue.dtype.kind == "M", colormaps[GRADED].with_extremes(bad=DATA)
        values = dates.date2num(hue.values) if dated else hue.astype(float)
        dots = ax.scatter(x, y, c=values, cmap=shades, plotnonfinite=True, **style)
        if legend:
            bar = ax.figure.colorbar(dots, ax=ax, aspect=30, pad=0.02)
            heading = folded(hue.name) + " (grey: missing)" * hue.hasnans
            bar.set_label(heading, **literal())
            if dated:
                bar.locator = dates.AutoDateLocator()
                bar.formatter = dates.AutoDateFormatter(bar.locator)
    else:
        groups, colors = row_groups(hue)
        markers = dict(zip(colors, 4 * MARKERS, strict=False))
        style.update(hue=groups, hue_order=list(colors), palette=colors, legend=legend)
        style.update(style=groups if n <= CROWD else None, markers=markers)
        sns.scatterplot(x=x, y=y, ax=ax, **style)
        if legend:  # seaborn has added an empty line for each group
            for line in (lines := ax.lines[-len(colors) :]):
                line.set(markersize=6, alpha=1)
            side_legend(ax, lines, hue.name)
