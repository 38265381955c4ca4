from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from oracle import with_spectrum
from simulated import factor_rows, scaled_or_not, shapes, with_total

from pcalib import PCA, varimax

REFERENCE = Path(__file__).with_name("reference")


@pytest.mark.parametrize("options", [{}, {"ddof": 1, "whiten": True}])
def test_the_loadings_are_those_of_r(options):
    R = pd.read_csv(REFERENCE / "big_five_correlations.csv", index_col=0)
    rows = with_spectrum(100, 41, np.ones(41)) @ np.linalg.cholesky(R).T  # these have R
    found = varimax(PCA(5, **options).fit(pd.DataFrame(rows, columns=R.columns)))
    expected = pd.read_csv(REFERENCE / "varimax_big_five.csv", index_col=0)
    pd.testing.assert_frame_equal(found.loadings, expected, rtol=0, atol=1e-5)


@shapes
@scaled_or_not
def test_loadings_are_correlations_with_uncorrelated_scores(n, p, standardize):
    X = factor_rows(n, p) * np.linspace(1, 5, p)
    pca = PCA(3, standardize=standardize).fit(X)
    rotated = varimax(pca)
    explained = pca.variables()["cos2"].sum(axis=1)
    pca.fit(-X[:20])  # must leave the rotation as it was
    Z = rotated.transform(X)
    assert_allclose(Z.T @ Z / n, np.eye(3), atol=1e-10)
    assert_allclose(np.corrcoef(X.T, Z.T)[:p, p:], rotated.loadings, atol=1e-10)
    assert_allclose(np.sum(rotated.loadings**2, axis=1), explained)


def test_one_component_and_a_constant_column():
    X = factor_rows(50, 6)
    pca = PCA(1).fit(X)
    assert_allclose(varimax(pca).loadings, pca.variables()["correlation"])
    padded = varimax(PCA(3).fit(np.column_stack([X, np.ones(50)]))).loadings
    assert_allclose(
        padded, [*varimax(PCA(3).fit(X)).loadings.values, [0] * 3], atol=1e-8
    )


def test_reordering_the_loadings_does_not_mislabel_the_scores():
    X = pd.DataFrame(factor_rows(50, 6))
    before = (rotated := varimax(PCA(3).fit(X))).transform(X)
    rotated.loadings = rotated.loadings.iloc[:, ::-1]
    assert rotated.transform(X).equals(before)


def test_refusals():
    X = with_total(factor_rows(50, 2))
    with pytest.raises(ValueError, match="no variance"):
        varimax(PCA(3).fit(X))
    with pytest.raises(TypeError, match="fitted PCA"):
        varimax(X)
