"""The calls around a fit, each beside the call that it builds on."""

import tempfile
import warnings
from functools import partial

import numpy as np
import pandas as pd
from sklearn.experimental import enable_iterative_imputer  # noqa: F401
from sklearn.impute import IterativeImputer
from tables import Shape, counts, dense
from timing import Job, duration, header, race, row

from pcalib import PCA, PCR, choose_components, read_table


def with_missing(X: np.ndarray, share: float) -> np.ndarray:
    return np.where(np.random.default_rng(0).random(X.shape) < share, np.nan, X)


def beside(base: Job, *jobs: Job, rounds: int = 2) -> list[str]:
    """The base job's time, then each other job's as a multiple of it."""
    (unit, _), *others = race(base, *jobs, seconds=rounds / 2, rounds=rounds)
    return [duration(unit), *(f"{seconds / unit:.1f}" for seconds, _ in others)]


def choosing() -> None:
    header("`choose_components`, in default fits", "Table", "One fit", "Fits")
    for n, p in [
        *[(200, 10), (2_000, 30), (200_000, 5), (20_000, 50), (5_000, 200)],
        *[(1_000, 1_000), (100, 10_000), (20_000, 1_000)],
    ]:
        X = dense(Shape(n, p))
        row(Shape(n, p), *beside(partial(PCA().fit, X), partial(choose_components, X)))


def missing() -> None:
    title = "With missing values, in imputing fits"
    header(title, "Table", "Missing", "One fit", "`choose_components`", "`PCR`")
    cases = [(500, 30, 0.05), (500, 30, 0.4), (10_000, 20, 0.1), (60, 600, 0.2)]
    for n, p, share in cases:
        X = with_missing(full := dense(Shape(n, p)), share)
        times = beside(
            partial(PCA(3, missing="impute").fit, X),
            partial(choose_components, X, missing="impute"),
            partial(PCR(missing="impute").fit, X, full[:, 0] + full[:, 1]),
        )
        row(Shape(n, p), f"{share:.0%}", *times)

    names = "scikit-learn", "pcalib", "Ratio", "Its error", "Our error"
    header("Imputing, beside `IterativeImputer`", "Table", "Missing", *names)
    warnings.filterwarnings("ignore", r"\[IterativeImputer\]")
    for n, p, share in [*cases[:3], (2_000, 80, 0.2), (60, 200, 0.2)]:
        X = with_missing(full := dense(Shape(n, p)), share)
        (slow, theirs), (fast, ours) = race(
            partial(IterativeImputer().fit_transform, X),
            lambda X=X: PCA(missing="impute").fit(X).impute(X),
            rounds=1,
        )
        errors = [((F - full) / full.std(axis=0))[np.isnan(X)] for F in (theirs, ours)]
        times = duration(slow), duration(fast), f"{slow / fast:.1f}×"
        row(Shape(n, p), f"{share:.0%}", *times, *(f"{e.std():.3f}" for e in errors))


def sparse_rows() -> None:
    names = "One `transform`", "`outliers`", "`observations`"
    header("Sparse diagnostics, in transforms", "Table", *names)
    for shape in (
        Shape(2_000, 5_000, 5),
        Shape(15_000, 30_000, 10),
        Shape(10**5, 2_000, 10),
    ):
        pca = PCA(shape.k).fit(X := counts(shape, 30))
        calls = pca.transform, pca.outliers, pca.observations
        row(shape, *beside(*(partial(call, X) for call in calls)))


def reading() -> None:
    def named(n: int, p: int) -> pd.DataFrame:
        return pd.DataFrame(dense(Shape(n, p))).add_prefix("v").add_prefix("r", axis=0)

    long = named(200_000, 20)
    gaps = long.mask(np.isnan(with_missing(long, 0.05)))
    minutes = pd.date_range("2020", periods=len(long), freq="min")
    files: list[tuple[str, pd.DataFrame, dict]] = [
        ("300 × 6", named(300, 6), {}),
        ("200 × 10,000", named(200, 10_000), {}),
        ("200,000 × 20", long, {}),
        ("the same, 5% empty", gaps, {}),
        ("the same, 5% `NA`", gaps, {"na_rep": "NA"}),
        ("the same, dated", long.set_axis(minutes), {}),
        ("the same, Chinese names", long.add_prefix("样本", axis=0), {}),
        ("the same, quoted names", long.round(4), {"quoting": 2, "float_format": None}),
        ("the same, decimal commas", long, {"sep": ";", "decimal": ","}),
        ("the same, spaces", long, {"sep": " "}),
    ]
    header("`read_table`, in calls of `read_csv`", "Table", "`read_csv`", "Calls")
    with tempfile.TemporaryDirectory() as folder:
        for name, frame, form in files:
            saving = {"float_format": "%.4f", "index_label": "name"} | form
            frame.to_csv(path := f"{folder}/X.csv", **saving)
            told = {"sep": form.get("sep", ",").replace(" ", r"\s+")}
            rival = partial(pd.read_csv, path, decimal=form.get("decimal", "."), **told)
            row(name, *beside(rival, partial(read_table, path), rounds=9))
