"""Rotated components, for a fitted PCA."""

from copy import copy

import pandas as pd

from pcalib.analysis.rotation import varimax_rotation
from pcalib.core.labels import component_names, labelled
from pcalib.core.projection import coordinates
from pcalib.core.table import Data
from pcalib.interface.estimator import Estimator


class Rotated:
    """The result of :func:`varimax`.

    Attributes
    ----------
    loadings : DataFrame of shape (p, k)
        The correlation of each variable with each rotated component. The columns RC1,
        RC2, … are in order of variance, and the largest entry of each is positive. Editing
        this frame, as in renaming its columns, changes ``plot.loadings`` but not the scores.
    """

    def __init__(self, pca: Estimator) -> None:
        self._pca, fit = copy(pca), pca._fit  # a later fit must not change this result
        turn = varimax_rotation(fit.correlations)
        self._weights = turn.T @ fit.whitened
        names = fit.names, component_names(fit.k, "RC")
        self.loadings = pd.DataFrame(fit.correlations @ turn, *names)

    def transform(self, X: Data) -> Data:
        """The rotated scores of the rows of X.

        Parameters
        ----------
        X : table of shape (n, p)
            The rows of the fit, or new ones.

        Returns
        -------
        array or DataFrame of shape (n, k)
            On the rows of the fit they are uncorrelated, with variance 1.

        Examples
        --------
        >>> from pcalib import PCA, datasets, varimax
        >>> crime = datasets.state_crime()
        >>> scores = varimax(PCA(2).fit(crime)).transform(crime)
        >>> scores.std(ddof=0).round(3).tolist()
        [1.0, 1.0]
        """
        table = self._pca._new_rows(X)
        Z = coordinates(self._pca._fit, table, self._weights)
        return labelled(Z, table, component_names(Z.shape[1], "RC"))


def varimax(pca: Estimator) -> Rotated:
    """Rotate the kept components, so that each variable loads mainly on one of them.

    The rotated components span the same subspace, and explain as much of each variable.
    The rotation maximises the variance of the squared loadings, with Kaiser's normalisation.

    Parameters
    ----------
    pca : PCA
        A fitted model, with the k components to rotate.

    Returns
    -------
    Rotated
        Its ``loadings``, and ``transform`` for the scores.

    Examples
    --------
    >>> from pcalib import PCA, datasets, varimax
    >>> varimax(PCA(2).fit(datasets.state_crime())).loadings["RC2"].idxmax()
    'poverty'
    """
    if not isinstance(pca, Estimator):
        raise TypeError("varimax takes a fitted PCA, as in varimax(PCA(3).fit(X)).")
    if not pca._fit.variances.all():
        raise ValueError("A component with no variance cannot be rotated. Keep fewer.")
    return Rotated(pca)
