"""The paths that only a large table takes: blocks, partial solvers, Lanczos, sparse."""

from functools import cache

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from oracle import (
    assert_directions,
    assert_orthonormal,
    assert_variances,
    by_svd,
    ordinary,
    planted,
    streamed,
    with_spectrum,
)
from scipy import sparse
from threadpoolctl import threadpool_info, threadpool_limits

from pcalib import PCA, fitting
from pcalib.fast.plan import Plan

RNG = np.random.default_rng(0)
NOISE = RNG.standard_normal((1000, 300))
TABLES = {
    "noise": NOISE,
    "1/i": with_spectrum(1000, 300, np.arange(1, 301) ** -0.5) + 50,
    "wide": planted(200, 900, 4, 0.5) * RNG.uniform(1, 2, 900) + 1e6,
    "steep": with_spectrum(600, 300, np.geomspace(1, 1e-9, 12)),
    "one huge column": NOISE * np.append(1e10, np.ones(299)),
    "sparse": NOISE * (RNG.random((1000, 300)) < 0.05),
    "sparse, wide": (NOISE * (RNG.random((1000, 300)) < 0.05)).T,
}


@pytest.fixture(params=["as planned", "Lanczos", "Lanczos, giving up"])
def plan(request, monkeypatch):
    """Send tables that are small enough to check down the paths meant for huge ones."""
    if request.param != "as planned":
        budget = np.inf if request.param == "Lanczos" else 2

        def make_plan(values, k):
            is_sparse = sparse.issparse(values)
            return Plan(k, 2 if is_sparse else k + 2, budget, is_sparse)

        monkeypatch.setattr(fitting, "make_plan", make_plan)


def test_tall_chunks_with_nearly_dependent_columns():
    X = with_spectrum(9000, 6, np.geomspace(1, 1e-6, 6))
    pca = streamed(PCA(standardize=False), X, 3000)
    assert_variances(pca.explained_variance_, by_svd(X, False)[0])


@cache
def references(name, standardize):
    X = TABLES[name]
    whole = PCA(10, standardize=standardize, solver="svd").fit(X)
    return *by_svd(X, standardize), whole


@pytest.mark.parametrize("kind", [np.asarray, sparse.csc_matrix])
@pytest.mark.parametrize("standardize", [True, False])
@pytest.mark.parametrize("name", TABLES)
def test_leading_components(name, standardize, kind, plan):
    X = TABLES[name]
    pca = PCA(10, standardize=standardize).fit(kind(X))
    variances, directions, whole = references(name, standardize)
    assert_variances(pca.explained_variance_, variances)
    assert_directions(pca.components_[:3], directions, 1e-7)
    assert_orthonormal(pca.components_)
    assert_allclose(pca.explained_variance_ratio_[0], variances[0] / variances.sum())
    limits = [fit.outliers(X[:1])["q_limit"] for fit in (pca, whole)]
    assert_allclose(*limits, rtol=0.1)


@pytest.mark.parametrize("name", ["noise", "1/i"])
def test_results_repeat_and_do_not_depend_on_k(name, plan):
    X = TABLES[name]
    few, many = PCA(3).fit(X), PCA(50).fit(X)
    assert_array_equal(few.components_, PCA(3).fit(X).components_)
    assert_allclose(few.components_, many.components_[:3], atol=1e-7)
    assert_array_equal(PCA(3).fit_transform(X), few.transform(X))


@pytest.mark.parametrize("kind", [np.asarray, sparse.csr_array])
def test_repeated_variances_are_all_found_and_reported(kind, plan):
    sigma = np.concatenate([[3], np.full(7, 2), np.linspace(1.5, 1, 200)])
    pca = PCA(6, standardize=False).fit(kind(with_spectrum(500, 250, sigma)))
    assert_allclose(pca.singular_values_, sigma[:6], rtol=1e-9)
    assert "PC2 to PC" in pca._repr_html_()


@pytest.mark.parametrize("kind", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("standardize", [True, False])
def test_k_beyond_the_rank(kind, standardize, plan):
    X = with_spectrum(500, 250, [3, 2, 1])
    pca = PCA(6, standardize=standardize).fit(kind(X))
    assert_variances(pca.explained_variance_[:3], by_svd(X, standardize)[0])
    assert not pca.explained_variance_[3:].any()
    assert_orthonormal(pca.components_)


@pytest.mark.parametrize("unit", [1e8, 1e16])
def test_a_column_of_timestamps_in_a_large_unscaled_table(unit, plan):
    X = planted(900, 520, 4, 0.5) * np.append(unit, np.ones(519))
    pca = PCA(5, standardize=False).fit(X)
    variances, directions = by_svd(X, False)
    assert_allclose(pca.explained_variance_, variances[:5], rtol=1e-9)
    assert_directions(pca.components_, directions, 1e-6)


@pytest.mark.parametrize("unit", [1e9, 1e13, 3e16])
@pytest.mark.parametrize("name", ["sparse", "sparse, wide"])
def test_timestamps_in_an_unscaled_sparse_table(name, unit, plan):
    X = TABLES[name].copy()
    X[:, 7] = unit * np.random.default_rng(1).random(len(X))
    pca = PCA(5, standardize=False).fit(sparse.csr_array(X))
    assert_variances(pca.explained_variance_, by_svd(X, False)[0])
    assert pca.explained_variance_[1] == pytest.approx(by_svd(X, False)[0][1], 1e-3)


def test_a_tall_table_in_blocks(tmp_path):
    X = (ordinary(90_000, 7) + 1e4).astype(np.float32)
    np.save(tmp_path / "X.npy", X)
    variances, directions = by_svd(X, True)
    apart = pd.concat([pd.Series(column) for column in X.T], axis=1)
    mapped = np.load(tmp_path / "X.npy", mmap_mode="r")
    scores = PCA(solver="svd").fit_transform(X)
    for table in X, mapped, pd.DataFrame(X), apart:
        pca = PCA().fit(table)
        assert_variances(pca.explained_variance_, variances)
        assert_directions(pca.components_, directions)
        assert_allclose(pca.transform(table), scores, atol=1e-9)
    assert_variances(streamed(PCA(), X, 50).explained_variance_, variances)


def test_values_that_the_rough_mean_lands_on():
    X = ordinary(64_000, 2)
    X[:: 1 + 64_000 // 64, 0] += 1e7
    assert_allclose(PCA().fit(X).scale_, X.std(axis=0), rtol=1e-13)


def test_a_huge_sparse_table_is_never_made_dense():
    cells = np.random.default_rng(0).integers(10**6, size=(2, 10**5))
    X = sparse.csr_array(
        (np.append([300, 200], np.ones(10**5 - 2)), cells), (10**6,) * 2
    )
    pca = PCA(2, standardize=False).fit(X)
    assert_allclose(pca.singular_values_, [300, 200], rtol=1e-4)


@pytest.mark.parametrize("k", [None, 0.9, 500_000])
def test_a_job_too_large_for_memory_is_refused(k):
    with pytest.raises(MemoryError, match=r"needs about [\d,.]+ GB.*n_components"):
        PCA(k).fit(sparse.eye_array(10**6, format="csr"))


@pytest.mark.parametrize("limit", [1, 2])
def test_thread_settings_are_restored(limit):
    X = ordinary(90_000, 7)
    with threadpool_limits(limit):
        before = threadpool_info()
        PCA().fit_transform(X)
        X[-1, -1] = np.nan
        with pytest.raises(ValueError, match="first in row 89999"):
            PCA().fit(X)
        assert threadpool_info() == before
