import numpy as np
import pytest
from numpy.testing import assert_allclose
from oracle import ordinary, planted, with_spectrum
from simulated import blanked, factor_rows, scaled_or_not, shapes, with_total

from pcalib import PCA, choose_components, datasets
from pcalib.analysis import held_out

RULES = ["parallel", "cross_validation"]


@pytest.mark.parametrize(
    ("n", "p", "rank", "blanks"),
    [(150, 12, 3, False), (40, 80, 4, False), (100, 10, 0, False), (150, 16, 3, True)],
)
def test_a_planted_rank_is_recovered(n, p, rank, blanks):
    hits = 0
    for seed in range(20):
        noise = np.random.default_rng(seed).standard_normal((n, p))
        X = planted(n, p, rank, 0.4, seed) if rank else noise
        X = blanked(X, seed) if blanks else X
        hits += choose_components(X, missing="impute")[RULES] == rank
    assert hits.min() >= 18


@pytest.mark.parametrize("rank", [0, 3])
@pytest.mark.parametrize(
    ("n", "p", "standardize"),
    [(15_000, 20, True), (15_000, 20, False), (40, 2_500, True)],
)
def test_the_shortcuts_for_a_large_table_recover_it_too(n, p, rank, standardize):
    """The tall one draws from the Wishart law, and the wide one takes few shuffles."""
    hits = 0
    for seed in range(30):
        noise = np.random.default_rng(seed).standard_normal((n, p))
        X = planted(n, p, rank, 2, seed) if rank else noise
        hits += choose_components(X, standardize=standardize, random_state=seed) == rank
    assert hits[RULES].min() >= 25  # on noise, parallel analysis errs one time in 20


def test_blanks_and_uneven_noise_do_not_add_components():
    for seed in range(5):
        rng = np.random.default_rng(seed)
        X = rng.standard_normal((600, 3)) @ rng.standard_normal((3, 12))
        X = blanked(X + 0.1 * rng.standard_normal(X.shape), seed + 99)
        assert choose_components(X, missing="impute")["cross_validation"] == 3


def test_one_blank_hardly_moves_the_answer():
    X = datasets.el_nino()
    before = choose_components(X)
    X.iloc[0, 0] = np.nan
    assert (choose_components(X, missing="impute") - before).abs().max() <= 1


def test_the_rules_that_read_the_variances():
    X = with_spectrum(60, 8, np.sqrt([50, 30, 13, 2, 2, 1, 1, 1]))
    found = choose_components(X, standardize=False)
    assert found[["elbow", "cumulative", "kaiser"]].tolist() == [3, 3, 3]
    assert list(found.index) == ["elbow", "cumulative", "kaiser", *RULES]


def test_an_exact_rank_and_tiny_tables():
    assert choose_components(planted(80, 10, 3, 0))["cross_validation"] == 3
    for n, p in (2, 3), (3, 2), (30, 1):
        assert choose_components(ordinary(n, p)).between(0, min(n - 1, p)).all()


@pytest.mark.parametrize("share", [0, 0.3])
@pytest.mark.parametrize("k", [0, 1, 3])
def test_the_shortcut_equals_each_cells_conditional_mean(k, share):
    X = factor_rows(60, 7)
    pca = PCA().fit(X[:40])
    rows = blanked((X[40:] - pca.mean_) / pca.scale_, share=share)
    W, noise = held_out._factor_model(pca._fit, k)
    S, expected = W @ W.T + np.diag(noise), np.zeros(len(rows))
    for i, j in np.argwhere(~np.isnan(rows)):
        rest = ~np.isnan(rows[i]) & (np.arange(7) != j)
        guess = S[j, rest] @ np.linalg.solve(S[np.ix_(rest, rest)], rows[i, rest])
        expected[i] += (rows[i, j] - guess) ** 2
    assert_allclose(held_out._prediction_errors(pca._fit, rows, k), expected)


def hits(make, allowed, **options):
    """How many of ten seeded tables get an allowed k from cross-validation."""
    found = (choose_components(make(seed), **options) for seed in range(10))
    return sum(k["cross_validation"] in allowed for k in found)


@shapes
@scaled_or_not
def test_a_total_adds_at_most_one_and_noise_gets_none(n, p, standardize):
    options = {"standardize": standardize}
    assert hits(lambda s: with_total(factor_rows(n, p, s)), (3, 4), **options) >= 9
    assert hits(lambda s: factor_rows(n, p, s, rank=0), (0,), **options) >= 9


def test_noise_with_a_total_and_rounded_percentages():
    def percentages(seed):
        parts = np.exp(0.3 * factor_rows(300, 30, seed))
        return np.round(100 * parts / parts.sum(axis=1, keepdims=True), 2)

    assert hits(percentages, (3, 4)) >= 9
    assert hits(lambda s: with_total(factor_rows(300, 30, s, rank=0)), (0, 1)) >= 9


@pytest.mark.parametrize(("n", "p"), [(100, 20), (30, 80)])
def test_many_missing_values_add_at_most_one(n, p):
    def make(seed):
        return blanked(factor_rows(n, p, seed), seed, 0.4)

    assert hits(make, (3, 4), missing="impute") >= 9


def test_three_weakly_correlated_columns_share_one_component():
    root = np.linalg.cholesky(0.3 + 0.7 * np.eye(3))
    assert hits(lambda s: factor_rows(500, 3, s, rank=0) @ root.T, (1, 2)) >= 9


def test_repeated_rows_add_no_components():
    assert hits(lambda s: np.tile(factor_rows(30, 100, s), (2, 1)), (3, 4)) >= 9
