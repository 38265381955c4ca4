"""What each plot draws, and what it refuses."""

import re

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from numpy.testing import assert_allclose
from sklearn.exceptions import NotFittedError

from pcalib import PCA, PCR, datasets, plot, varimax

PENGUINS, CRIME, MEATS = datasets.penguins(), datasets.state_crime(), datasets.meats()
SPECTRA = MEATS.filter(like="x_")
PLOTS = {
    "scree": lambda pca, X, **options: plot.scree(pca, **options),
    "loadings": lambda pca, X, **options: plot.loadings(pca, **options),
    "circle": lambda pca, X, **options: plot.correlation_circle(pca, **options),
    "scores": plot.scores,
    "biplot": plot.biplot,
    "outliers": plot.outliers,
}


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


def noise(n, p):
    return np.random.default_rng(0).normal(size=(n, p))


def shown(ax):
    ax.figure.canvas.draw()
    return {text.get_text(): text for text in ax.texts if text.get_visible()}


def legend(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


def points(ax, i=0):
    return np.asarray(ax.collections[i].get_offsets())


@pytest.mark.parametrize("name", PLOTS)
def test_a_plot_uses_the_axes_given_and_leaves_the_style_alone(name):
    pca, before = PCA(2).fit(CRIME), dict(plt.rcParams.copy())
    ax = Figure().subplots()
    assert PLOTS[name](pca, CRIME, ax=ax) is ax
    assert ax.has_data()
    assert not plt.get_fignums()
    after = dict(plt.rcParams.copy())
    assert after | {"backend": None} == before | {"backend": None}


AWKWARD = {
    "one component": (PCA(1), CRIME),
    "every component": (PCA(), CRIME),
    "one column": (PCA(), CRIME[["urban"]]),
    "constant column": (PCA(3), CRIME.assign(same=0.1)),
    "null component": (PCA(2, whiten=True), CRIME[["urban"]].assign(same=0.1)),
    "three rows": (PCA(1), CRIME[:3]),
    "nested list": (PCA(2), noise(30, 4).tolist()),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("case", AWKWARD)
@pytest.mark.parametrize("name", PLOTS)
def test_an_awkward_fit_draws_quietly_within_finite_limits(name, case, caplog):
    pca, X = AWKWARD[case]
    ax = PLOTS[name](pca.fit(X), X)
    texts = [*shown(ax), ax.get_xlabel(), ax.get_ylabel()]
    assert np.isfinite(ax.axis()).all()
    assert not re.search(r"\b(nan|inf)\b", " ".join(texts))
    assert not caplog.records


@pytest.mark.parametrize("name", PLOTS)
def test_the_wrong_model_is_refused(name):
    with pytest.raises(NotFittedError, match="call fit"):
        PLOTS[name](PCA(), CRIME)
    with pytest.raises(TypeError, match="fitted PCA first, not DataFrame"):
        PLOTS[name](CRIME, CRIME)
    assert not plt.get_fignums()


@pytest.mark.parametrize("name", ["scores", "biplot", "circle", "loadings"])
@pytest.mark.parametrize(
    ("components", "cause"),
    [((1, 3), "PC3 was not kept"), ((0, 1), "from 1 to 2"), (("PC1", "PC2"), "whole")],
)
def test_an_absent_component_is_refused(name, components, cause):
    with pytest.raises(ValueError, match=cause):
        PLOTS[name](PCA(2).fit(CRIME), CRIME, components=components)


@pytest.mark.parametrize("name", ["scores", "biplot", "circle"])
@pytest.mark.parametrize("shared", [False, True])
def test_a_plane_has_equal_scales_and_percentages(name, shared):
    ax = plt.subplots(1, 2, sharex=shared, sharey=shared)[1][0]
    PLOTS[name](PCA().fit(PENGUINS), PENGUINS, components=(3, 1), ax=ax)
    ax.figure.canvas.draw()
    across, up = np.diff(ax.transData.transform([(0, 0), (1, 1)]), axis=0)[0]
    assert across == pytest.approx(up, rel=0.01)
    assert ax.get_xlabel().endswith("PC3 (9.1%)")
    assert ax.get_ylabel().endswith("PC1 (68.8%)")


@pytest.mark.parametrize("whiten", [False, True])
def test_points_times_arrows_over_the_stated_factor_rebuild_the_table(whiten):
    pca = PCA(2, whiten=whiten).fit(CRIME)
    ax = plot.biplot(pca, CRIME, labels=False)
    texts = shown(ax)
    (factor,) = (float(t.split("×")[-1]) for t in texts if t.startswith("arrows"))
    tips = np.array([texts[name].xy for name in CRIME])
    rebuilt = np.asarray(pca.inverse_transform(pca.transform(CRIME)))
    expected = (rebuilt - pca.mean_) / pca.scale_
    assert_allclose(points(ax) @ tips.T / factor, expected, atol=1e-9)
    assert len(ax.patches) == len(tips)
    for arrow in ax.patches:  # a head stops short of its tip by the width of its line
        nearest = np.linalg.norm(
            arrow.get_path().vertices[:, None] - tips, axis=2
        ).min()
        assert nearest < 0.02 * np.abs(tips).max()


def test_the_circle_shows_correlations_even_when_unscaled():
    pca = PCA(2, standardize=False).fit(CRIME)
    texts, Z = shown(plot.correlation_circle(pca)), pca.transform(CRIME)
    for name in CRIME:
        assert_allclose(texts[name].xy, Z.corrwith(CRIME[name]))


def test_one_component_is_drawn_against_the_row():
    pca = PCA(1).fit(CRIME)
    expected = np.column_stack([pca.transform(CRIME), range(51)])
    assert_allclose(points(plot.scores(pca, CRIME)), expected)


def test_scree_shows_what_was_discarded():
    ax = plot.scree(PCA(2).fit(CRIME))
    kept, discarded = ax.containers
    heights = [bar.get_height() for bar in (*kept, *discarded)]
    assert_allclose(heights, 100 * PCA().fit(CRIME).explained_variance_ratio_)
    assert [bar.get_center()[0] for bar in kept] == [1, 2]


def test_scree_says_when_the_discarded_components_were_not_computed():
    pca = PCA(4).fit(noise(300, 600))
    ax, left = plot.scree(pca), 1 - pca.explained_variance_ratio_.sum()
    assert f"hold {left:.1%}, and were not computed" in ax.get_xlabel()
    assert "not computed" not in plot.scree(PCA().fit(noise(300, 600))).get_xlabel()


def test_a_line_of_scores_has_the_colour_of_its_loadings():
    pca = PCA().fit(CRIME)
    line = plot.scores(pca, CRIME, components=[2], kind="line").lines[0]
    curve = plot.loadings(pca, components=[2], kind="line").lines[-1]
    assert line.get_color() == curve.get_color()


def test_twenty_groups_have_twenty_colours():
    X = noise(200, 3)
    ax = plot.scores(PCA().fit(X), X, hue=[f"g{i % 20}" for i in range(200)])
    assert len(np.unique(ax.collections[0].get_facecolors(), axis=0)) == 20


def test_scree_of_many_components_is_a_curve_of_them_all():
    pca = PCA().fit(noise(200, 150))
    ax = plot.scree(pca)
    assert ax.get_xscale() == "log"
    assert_allclose(ax.lines[0].get_ydata(), 100 * pca.explained_variance_ratio_)


def test_a_steep_scree_is_logarithmic_and_does_not_claim_everything():
    ax = plot.scree(PCA(15).fit(SPECTRA))
    assert ax.get_yscale() == "log"
    assert legend(ax) == ["15 kept: >99.9%", "discarded: <0.1%"]
    assert legend(plot.scree(PCA().fit(CRIME))) == ["6 kept: 100.0%"]


def test_loadings_of_a_few_variables_are_bars():
    pca = PCA().fit(CRIME)
    ax = plot.loadings(pca, components=(2, 4))
    assert_allclose(
        [bars.datavalues for bars in ax.containers], pca.components_[[1, 3]]
    )
    assert [tick.get_text() for tick in ax.get_yticklabels()] == list(CRIME)


def test_loadings_of_spectra_are_curves_against_wavelength():
    wavelengths = np.arange(850, 1050, 2)
    pca = PCA(2).fit(SPECTRA.set_axis(wavelengths, axis=1))
    curve = plot.loadings(pca).lines[-1]
    assert_allclose(curve.get_data(), [wavelengths, pca.components_[1]])


def test_of_many_unordered_variables_the_leading_are_named():
    pca = PCA(2).fit(noise(40, 300))
    ticks = {tick.get_text() for tick in plot.loadings(pca).get_yticklabels()}
    leaders = np.abs(pca.components_).argsort()[:, -10:]
    assert len(ticks) == 20
    assert ticks >= {f"x{j}" for j in leaders.flat}
    named = {t for t in shown(plot.biplot(pca, noise(40, 300))) if t[0] == "x"}
    longest = [f"x{j}" for j in np.argsort(-np.hypot(*pca.components_))]
    assert len(named) == 10
    assert {longest[0]} <= named <= set(longest[:15])


def test_the_named_channels_of_a_spectrum_are_spread_over_it():
    texts = shown(plot.biplot(PCA(2).fit(SPECTRA), SPECTRA))
    assert np.ptp([int(t[2:]) for t in texts if t.startswith("x_")]) > 50


def test_outliers_names_the_rows_beyond():
    pca = PCA(2).fit(CRIME)
    table, ax = pca.outliers(CRIME, alpha=0.05), plot.outliers(pca, CRIME, alpha=0.05)
    assert_allclose(points(ax), table[["t2", "q"]])
    assert set(shown(ax)) & set(CRIME.index) == set(table.index[table["outlier"]])


@pytest.mark.parametrize("blank", [0, 0.15])
@pytest.mark.parametrize("rows", [slice(60), slice(60, None)], ids=["fitted", "new"])
def test_the_rows_beyond_the_drawn_limits_are_those_flagged(blank, rows):
    X = noise(400, 8) + noise(400, 1)
    X[np.random.default_rng(1).random(X.shape) < blank] = np.nan
    pca = PCA(3, missing="impute").fit(X[:60])
    ax = plot.outliers(pca, X[rows], alpha=0.2)
    (x, y), (upright, across) = points(ax).T, ax.lines[:2]
    beyond = (x > upright.get_xdata()[0]) | (y > np.interp(x, *across.get_data()))
    assert list(beyond) == list(pca.outliers(X[rows], alpha=0.2)["outlier"])
    assert ("its limit" in ax.get_xlabel()) == bool(blank)


def test_one_huge_outlier_leaves_room_for_the_other_rows():
    X = noise(200, 5)
    pca = PCA(2).fit(X)
    X[7] *= 1e4
    ax = plot.outliers(pca, X)
    assert "row 7" in shown(ax)
    on_page = (ax.transData - ax.transAxes).transform(points(ax))
    assert ((on_page > 0) & (on_page < 1)).all()
    assert (np.ptp(np.delete(on_page, 7, axis=0), axis=0) > 0.15).all()


def test_without_a_residual_t2_is_drawn_against_the_row():
    ax = plot.outliers(PCA().fit(CRIME), CRIME)
    assert_allclose(points(ax)[:, 1], range(51))
    assert "Q is 0" in ax.get_ylabel()


def test_a_row_that_breaks_an_exact_rule_is_named():
    flat = CRIME.assign(twice=2 * CRIME["urban"])
    new = flat.assign(twice=flat["twice"].mask(flat.index == "Ohio", 0))
    assert "Ohio" in shown(plot.outliers(PCA().fit(flat), new))


def test_a_fit_that_can_flag_nothing_is_refused():
    with pytest.raises(ValueError, match="no limit could flag"):
        plot.outliers(PCA(3).fit(CRIME[:4]), CRIME)
    assert not plt.get_fignums()


def test_cv_curve_marks_the_choice():
    pcr = PCR(max_components=20, rule="one_se").fit(SPECTRA, MEATS["fat"])
    curve, ring = plot.cv_curve(pcr).lines
    assert_allclose(curve.get_data(), [range(21), pcr.cv_rmse_])
    k = pcr.n_components_
    assert_allclose(ring.get_xydata(), [[k, pcr.cv_rmse_[k]]])
    with pytest.raises(ValueError, match="no cross-validation"):
        plot.cv_curve(PCR(3).fit(SPECTRA, MEATS["fat"]))


def test_hue_names_a_level_and_keeps_rows_with_no_group():
    pca = PCA(2).fit(PENGUINS)
    ax = plot.scores(pca, PENGUINS, hue="sex")
    assert legend(ax) == ["female", "male", "(missing)"]
    assert_allclose(points(ax), pca.transform(PENGUINS))
    male = to_rgb(ax.get_legend().legend_handles[1].get_color())
    painted = np.isclose(ax.collections[0].get_facecolors()[:, :3], male).all(axis=1)
    assert list(painted) == list(PENGUINS.index.get_level_values("sex") == "male")


def test_a_series_is_matched_by_its_index_and_a_quantity_gets_a_colour_bar():
    ax = plot.scores(PCA(2).fit(SPECTRA), SPECTRA, hue=MEATS["fat"].sort_values())
    assert_allclose(ax.collections[0].get_array(), MEATS["fat"])
    assert ax.collections[0].colorbar.ax.get_ylabel() == "fat"


def test_a_colour_bar_of_dates_shows_dates():
    hue = pd.date_range("1950", periods=51, freq="YS")
    ax = plot.scores(PCA(2).fit(CRIME), CRIME, hue=hue)
    ticks = ax.collections[0].colorbar.ax.get_yticklabels()
    assert "1980" in [tick.get_text() for tick in ticks]


def test_a_quantity_with_blanks_loses_no_row():
    hue = CRIME["urban"].astype("Float64").mask(CRIME["murder"] > 8)
    ax = plot.scores(PCA(2).fit(CRIME), CRIME, hue=hue)
    ax.figure.canvas.draw()
    (dots,) = ax.collections
    assert not np.ma.is_masked(dots.get_offsets())
    assert (dots.get_facecolors()[:, 3] > 0).sum() == 51
    assert dots.colorbar.ax.get_ylabel() == "urban (grey: missing)"


def test_in_a_crowd_no_group_is_drawn_wholly_on_top():
    X = np.sort(noise(9000, 1), axis=0)
    ax = plot.scores(PCA().fit(X), X, hue=X[:, 0] > X.mean())
    colors = ax.collections[0].get_facecolors()
    same = (colors == colors[0]).all(axis=1)
    assert 0.4 < same[-1000:].mean() < 0.6
    assert len(set(points(ax)[same, 0] > 0)) == 1


def test_the_smallest_of_many_groups_are_pooled():
    X = noise(465, 3)
    hue = np.repeat([f"g{i:02}" for i in range(1, 31)], range(1, 31))
    ax = plot.scores(PCA().fit(X), X, hue=hue)
    assert legend(ax) == [*(f"g{i}" for i in range(11, 31)), "(10 more)"]
    assert sum(len(dots.get_offsets()) for dots in ax.collections) == 465


@pytest.mark.parametrize(
    ("hue", "cause"),
    [
        ("region", r"not a level.*'state'"),
        ([1, 2], "51 rows, but hue has 2 values"),
        (CRIME, "hue has 306 values"),
        (CRIME["urban"].rename(str.upper), "other row labels"),
    ],
)
def test_a_hue_that_does_not_fit_is_refused(hue, cause):
    with pytest.raises(ValueError, match=cause):
        plot.scores(PCA(2).fit(CRIME), CRIME, hue=hue)


@pytest.mark.parametrize(
    ("X", "labels", "count"),
    [
        (CRIME[:12], None, 12),
        (CRIME, False, 0),
        (datasets.el_nino()[:12], None, 12),
        (PENGUINS, None, 0),
        (SPECTRA, None, 0),
        (noise(15, 3), None, 0),
        (noise(15, 3), True, 15),
    ],
)
def test_rows_are_named_when_they_have_names(X, labels, count):
    texts = shown(plot.scores(PCA(2).fit(X), X, labels=labels))
    assert len([text for text in texts if text.strip()]) == count


def test_a_row_that_only_its_number_tells_apart_is_called_by_it():
    X = PENGUINS.assign(row=np.arange(342) + 5).set_index("row", append=True)
    pca = PCA(2).fit(X)
    flagged = pca.outliers(X).query("outlier").index.get_level_values("row")
    assert len(flagged)
    assert set(shown(plot.outliers(pca, X))) >= {f"row {i}" for i in flagged}


def test_of_many_named_rows_the_most_extreme_are_named():
    X = pd.DataFrame(noise(500, 3)).rename(index="case {}".format)
    pca = PCA(2).fit(X)
    extreme = (pca.transform(X) ** 2).sum(axis=1).nlargest(10).index
    assert set(shown(plot.scores(pca, X))) == {*extreme, "10 of 500 rows named"}


def ticks(labels):
    return [label.get_text() for label in labels]


def questionnaire(p):
    traits = np.random.default_rng(1).normal(size=(300, 5))
    X = noise(300, p) + traits[:, np.arange(p) * 5 // p]
    return pd.DataFrame(X).add_prefix("item ")


def curve_changes():
    t = np.linspace(-1, 1, 8)
    X = noise(120, 3) * (5, 2, 1) @ [t**0, t, t**2] + 0.02 * noise(120, 8)
    dates = pd.date_range("2001", periods=120, freq="MS")
    return pd.DataFrame(X, dates, ["3m", "6m", "1y", "2y", "3y", "5y", "7y", "10y"])


@pytest.mark.parametrize("p", [25, 41])
def test_every_item_of_a_questionnaire_gets_bars_that_say_what_they_are(p):
    pca = PCA(5).fit(X := questionnaire(p))
    weights, rotated = plot.loadings(pca), plot.loadings(varimax(pca))
    assert ticks(weights.get_yticklabels()) == list(X)
    assert ticks(rotated.get_yticklabels()) == list(X)
    assert weights.get_xlabel().startswith("weight")
    assert rotated.get_xlabel().startswith("correlation")
    assert legend(rotated) == ["RC1", "RC2", "RC3", "RC4", "RC5"]
    assert_allclose([c.datavalues for c in rotated.containers], varimax(pca).loadings.T)


def test_a_yield_curve_gets_lines_unless_bars_are_asked_for():
    pca = PCA(3, standardize=False).fit(X := curve_changes())
    ax = plot.loadings(pca)
    assert_allclose([line.get_ydata() for line in ax.lines[1:]], pca.components_)
    assert ticks(ax.get_xticklabels()) == list(X)
    assert len(plot.loadings(pca, kind="bar").containers) == 3
    assert not plot.loadings(PCA().fit(CRIME), kind="line").containers


def test_top_keeps_the_largest_and_says_so():
    pca = PCA(1).fit(CRIME)
    ax = plot.loadings(pca, top=2)
    largest = pca.variables()["direction"]["PC1"].abs().nlargest(2).index
    assert set(ticks(ax.get_yticklabels())) == set(largest)
    assert ax.get_ylabel() == "the leading 2 of 6 variables"


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("loadings", {"kind": "pie"}, "kind must be"),
        ("loadings", {"top": 0}, "top is a whole number"),
        ("loadings", {"top": 2.5}, "top is a whole number"),
        ("loadings", {"top": 2, "kind": "line"}, "bars only"),
        ("scores", {"kind": "line", "hue": "state"}, "no hue"),
        ("scores", {"components": (1, 1)}, "different"),
        ("scores", {"components": (1, 2, 3)}, "two components"),
        ("scores", {"labels": "city"}, "labels='city' is not a level"),
        ("scores", {"labels": CRIME["urban"].rename(str.upper)}, "other row labels"),
        ("scores", {"hue": CRIME["urban"], "ellipses": True}, "hue of groups"),
    ],
)
def test_an_option_that_cannot_be_met_is_refused(name, options, cause):
    with pytest.raises(ValueError, match=cause):
        PLOTS[name](PCA(3).fit(CRIME), CRIME, **options)


def test_dated_scores_go_on_a_time_axis_in_order():
    pca = PCA(3).fit(X := curve_changes())
    ax = plot.scores(pca, X[::-1], components=(1, 2, 3))
    assert_allclose([line.get_ydata() for line in ax.lines[:3]], pca.transform(X).T)
    ax.figure.canvas.draw()
    assert "2006" in ticks(ax.get_xticklabels())
    assert len(points(plot.scores(pca, X, kind="scatter"))) == 120
    assert len(points(plot.biplot(pca, X))) == 120


@pytest.mark.parametrize("draw", [plot.scores, plot.biplot])
def test_labels_come_from_a_level_or_a_series_and_the_legend_can_go(draw):
    X = CRIME[:8].assign(code=list("abcdefgh")).set_index("code", append=True)
    pca, codes = PCA(2).fit(X), X.index.to_frame()["code"]
    for labels in "code", codes[::-1]:
        ax = draw(pca, X, hue="state", labels=labels, legend=False)
        assert_allclose(shown(ax)["c"].xy, pca.transform(X).iloc[2])
        assert ax.get_legend() is None


def test_an_ellipse_is_centred_on_its_group_and_holds_most_of_it():
    X, hue = noise(2000, 2) @ [[3, 1], [0, 1]], np.arange(2000) % 2
    X[hue == 1] += (4, -4)
    pca = PCA().fit(X)
    ax = plot.scores(pca, X, hue=hue, ellipses=True)
    for group, (outline, centre) in enumerate(
        zip(ax.patches, ax.lines[-2:], strict=True)
    ):
        Z = pca.transform(X)[hue == group]
        assert_allclose(centre.get_xydata()[0], Z.mean(axis=0))
        assert 0.93 < outline.get_path().contains_points(Z).mean() < 0.97


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("k", [2, 4])
def test_pairs_draws_each_pair_once_with_one_legend(k):
    pca = PCA(k).fit(PENGUINS)
    with plt.rc_context({"figure.constrained_layout.use": True}):
        grid = plot.pairs(pca, PENGUINS, hue="species")
    grid.figure.canvas.draw()
    assert len(grid.figure.axes) == k * (k - 1) / 2
    (keyed,) = (ax for ax in grid.figure.axes if ax.get_legend())
    assert legend(keyed) == ["Adelie", "Chinstrap", "Gentoo"]
    assert_allclose(
        points(grid.axes[-1, 0]), pca.transform(PENGUINS)[["PC1", f"PC{k}"]]
    )
    assert grid.axes[-1, 0].get_ylabel().startswith(f"PC{k}")
    with pytest.raises(ValueError, match="at least two"):
        plot.pairs(PCA(1).fit(PENGUINS), PENGUINS)
