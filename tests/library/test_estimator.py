"""Life among scikit-learn's tools, streams, failures, and the notebook display."""

import pickle
import re
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from oracle import ordinary, streamed, with_spectrum
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

from pcalib import PCA, PCR
from pcalib.core import machine

B = ordinary()


@parametrize_with_checks([PCA(), PCR()])
def test_scikit_learn_checks(estimator, check):
    check(estimator)


def test_pipeline_and_grid_search():
    pipeline = make_pipeline(PCA(), LinearRegression())
    y = B @ [1, -1, 1, -1]
    assert (
        GridSearchCV(pipeline, {"pca__n_components": [1, 4]}).fit(B, y).best_index_ == 1
    )
    assert GridSearchCV(PCR(), {"n_components": [1, 4]}).fit(B, y).best_index_ == 1
    assert list(PCA(2).set_output(transform="pandas").fit_transform(B)) == [
        "PC1",
        "PC2",
    ]


def test_a_pickled_stream_goes_on():
    pca = pickle.loads(pickle.dumps(PCA().partial_fit(B[:90])))
    assert_allclose(pca.partial_fit(B[90:]).components_, PCA().fit(B).components_)


def test_a_stream_can_be_read_at_any_point_and_owns_its_rows():
    pca, buffer = PCA(2), np.empty((1, 4))
    for i, buffer[0] in enumerate(B[:20], 1):
        pca.partial_fit(buffer)
        if i > 3:
            assert_allclose(pca.components_, PCA(2).fit(B[:i]).components_)
    assert_array_equal(pca.fit(B[50:]).mean_, PCA().fit(B[50:]).mean_)


def test_a_stream_never_forgets_the_rows_of_a_fit():
    pca = streamed(PCA(2).fit(B[:100]), B[100:], 30)
    assert_allclose(pca.explained_variance_, PCA(2).fit(B).explained_variance_)
    wide = ordinary(20, 50)
    with pytest.raises(ValueError, match="only the leading components"):
        PCA(2).fit(wide).partial_fit(wide)
    uneven = np.column_stack([B, B[:, 0] + B[:, 1]]) * [1, 1, 1000, 1, 1]
    with pytest.raises(ValueError, match="dependent and in very different units"):
        PCA(standardize=False).fit(uneven).partial_fit(uneven)
    with pytest.raises(ValueError, match="parameters have changed"):
        PCA(2).fit(B).set_params(n_components=4).partial_fit(B)


@pytest.mark.parametrize("method", ["fit", "partial_fit"])
@pytest.mark.parametrize("bad", [B * np.nan, B[:0], B.astype(str), B[:1] * np.inf])
def test_a_failure_leaves_the_model_as_it_was(method, bad):
    pca = getattr(PCA(), method)(B[:100])
    with pytest.raises((ValueError, TypeError)):
        getattr(pca, method)(bad)
    assert_allclose(pca.partial_fit(B[100:]).components_, PCA().fit(B).components_)


def test_a_stream_refuses_too_many_components_before_it_starts():
    with pytest.raises(ValueError, match="from 1 to 4"):
        PCA(5).partial_fit(B)


def test_a_fit_cannot_be_altered_through_its_attributes():
    pca = PCA().fit(B)
    for values in pca.components_, pca.singular_values_, pca.scale_:
        with pytest.raises(ValueError, match="read-only"):
            values *= -1


def test_before_the_fit():
    assert not hasattr(PCA().partial_fit(B[:1]), "components_")
    for use in PCA().summary, lambda: PCA().transform(B), lambda: PCR().predict(B):
        with pytest.raises(NotFittedError, match="call fit"):
            use()
    assert PCA(2)._repr_mimebundle_() == {"text/plain": "PCA(n_components=2)"}


def test_the_display():
    X = pd.DataFrame(with_spectrum(50, 4, [3, 2, 2, 1])).assign(**{"<b>cost": 1.0})
    shown = PCA(2, standardize=False, ddof=1).fit(X)._repr_mimebundle_()
    for text in shown.values():
        for part in "50 rows × 5 columns", "centred only", "divisor n − 1", "50.0%":
            assert part in text
        assert "PC2 and PC3 are tied" in text
    assert "&lt;b&gt;cost" in shown["text/html"]
    assert "<b>cost" in shown["text/plain"]
    assert "tied" not in PCA().fit(B)._repr_html_()


def test_import_loads_neither_matplotlib_nor_dask():
    code = "import sys, pcalib; print({'matplotlib', 'dask'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_feature_names_out_checks_the_names_in():
    pca = PCA(2).fit(pd.DataFrame(B, columns=list("abcd")))
    assert list(pca.get_feature_names_out(list("abcd"))) == ["PC1", "PC2"]
    for model, names in (pca, "abcx"), (pca, "abc"), (PCA(2).fit(B), "abc"):
        with pytest.raises(ValueError, match="input_features"):
            model.get_feature_names_out(list(names))


def test_a_pickle_names_no_private_class():
    X = np.where(np.eye(200, 4), np.nan, B)
    stream = PCA().partial_fit(B[:9]).partial_fit(B[9:20])
    models = PCA(missing="impute").fit(X), PCR().fit(B, B[:, 0]), stream
    named = re.findall(rb"(pcalib[\w.]*)\n(\w+)", pickle.dumps(models, protocol=0))
    assert set(named) == {(b"pcalib.pca", b"PCA"), (b"pcalib.pcr", b"PCR")}


def test_a_later_format_is_refused():
    stored = PCA().fit(B).__getstate__()
    with pytest.raises(ValueError, match="later release. Upgrade"):
        PCA().__setstate__(stored | {"format": stored["format"] + 1})


@pytest.mark.parametrize("name", ["memory.max", "memory/memory.limit_in_bytes"])
def test_a_containers_memory_limit_is_seen(name, tmp_path, monkeypatch):
    monkeypatch.setattr(machine, "CGROUP", tmp_path)
    (tmp_path / "memory").mkdir()
    (tmp_path / name).write_text("max\n")
    machine.require_memory(2e7, "")
    (tmp_path / name).write_text("100000000\n")
    with pytest.raises(MemoryError, match="may use 0.1 GB"):
        PCA().fit(ordinary(2500, 1) * np.ones(2500))


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces ulimit -v.")
def test_a_limit_on_address_space_is_seen():
    code = """
import resource, numpy, psutil, pcalib
X = numpy.eye(4000)
most = psutil.Process().memory_info().vms + 400_000_000
resource.setrlimit(resource.RLIMIT_AS, (most, most))
pcalib.PCA().fit(X)
"""
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert re.search(r"This job needs about .* may use 0\.\d GB", run.stderr)
