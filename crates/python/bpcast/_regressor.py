"""The engine's regressor behind scikit-learn's interface."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import RegressorMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_array, check_is_fitted, validate_data

from . import _native
from ._errors import refusal
from ._monitor import Monitor
from ._parameters import Parameters, name_of
from ._tables import DataFrame, to_table

# The engine looks for NaN itself, and says where it is.
_NUMBERS = {"dtype": np.float64, "order": "C", "ensure_all_finite": False}


class BPRegressor(RegressorMixin, Parameters):
    """Back-propagation networks for any regression table, with one target or several.

    It scales the columns itself. A list in place of a value is an axis of a grid: every combination is
    trained, the best on some held-out rows is retrained on all rows, and its repeats are averaged. The
    result is the same, bit for bit, for any `n_jobs`.

    The parameters are the keys of an experiment file. None leaves a key at the engine's default, which
    `settings_` shows after fitting. A key that no listed algorithm uses is an error.

    Parameters
    ----------
    hidden : int, tuple, list or "rule-of-thumb"
        Hidden units. `(16, 8)` is two layers, and `[4, 8, (16, 8)]` tries three shapes.
    activation, output : {"tanh", "sigmoid", "relu", "linear"}
        Of the hidden units, and of the output units.
    init : str
        The starting weights: drawn, by "nguyen-widrow", "xavier" or "uniform"; or searched for, by "ga",
        "pso" or "best-random".
    population, generations, crossover, mutation, inertia, ... : float
        The searches' own settings.
    hybrid : bool
        Whether a linear model is fitted first, and the networks to its residuals.
    scale : {"zscore", "minmax"}
        Of the inputs and the targets.
    pca : float or int
        Principal components in place of the inputs: a share of the variance, or a count.
    algorithm : str
        "adam", "bp", "bp-adaptive", or MATLAB's "traingd", "traingdm", "traingda", "traingdx", "trainrp",
        "trainscg", "trainlm" and "trainbr".
    learning_rate, momentum, weight_decay, lr_final, ... : float
        The algorithms' own settings. `lambda0` is the `lambda` of "trainscg".
    batch : int or "full"
        Rows behind each update.
    epochs : int
        The most passes over the rows.
    patience : int
        Stop after so many epochs without a better validation error. 0 trains to the end.
    goal : float
        Stop at this mean squared error on the scaled training rows.
    loss : {"squared", "absolute"}
        What training makes small.
    precision : {"f32", "f64"}
        The arithmetic of training.
    shuffle : bool
        False says that the rows are in time order: they are learnt in it, and the last are held out.
    repeats : int
        Random starts for each configuration. Their predictions are averaged.
    validation : float or int
        The share or the number of rows to hold out. None are if there is nothing to choose or to stop.
    retrain : bool
        Whether the choice then learns from all rows, for as many epochs as were best.
    seed, random_state : int
        Two names for what decides the starts and the shuffle. Without either, the seed is still fixed.
    n_jobs : int
        The number of threads; by default, or with -1, one for each core.
    progress : bool, default True
        Whether a fit that lasts over two seconds shows its progress on standard error.

    Attributes
    ----------
    best_params_ : dict
        The choice's value of each key that the grid varied.
    settings_ : dict
        Its value of every key that it uses.
    n_samples_fit_ : int
        The rows that the networks learnt from.
    n_features_in_, n_outputs_ : int
        The columns of `X` and of `y`.
    feature_names_in_ : ndarray
        Their names, if `X` had any.

    Examples
    --------
    >>> X = np.linspace(-3, 3, 200).reshape(-1, 1)
    >>> model = BPRegressor(hidden=[1, 8], algorithm="trainlm").fit(X, np.sin(X[:, 0]))
    >>> model.best_params_
    {'hidden': 8}
    >>> model.predict([[1.0]]).round(2)
    array([0.84])
    """

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Train on `X`, of shape (samples, features), and `y`, of shape (samples,) or (samples, targets)."""
        # A fit that fails leaves no earlier networks behind, since they may not match the new columns.
        self.__dict__.pop("_fit", None)
        settings = self._settings()
        with _naming("X", X, "give a table of numbers, with a row for each sample"):
            inputs = validate_data(self, X, **_NUMBERS)
        with _naming("y", y, "give a number, or a row of numbers, for each row of X"):
            targets = _targets(y, len(inputs))
        with Monitor(self.n_jobs, self.progress) as monitor:
            fit = _native.fit(settings, _aligned(inputs), _aligned(targets.reshape(len(inputs), -1)), monitor)
        self.settings_ = {name_of(key): _value(value) for key, value, _ in fit["choice"]}
        self.best_params_ = {name_of(key): _value(value) for key, value, varied in fit["choice"] if varied}
        self.n_samples_fit_ = fit["rows_learnt"]
        self.n_outputs_ = targets[0].size
        self._target_shape, self._fit = targets.shape[1:], fit
        return self

    def predict(self, X: ArrayLike) -> NDArray[np.float64]:
        """The mean prediction of the repeats, in the shape and the units of `y`."""
        predictor = self._fitted()["predictor"]
        with _naming("X", X, "give a table of numbers, with the columns that `fit` had"):
            inputs = validate_data(self, X, reset=False, **_NUMBERS)
        outputs = predictor.predict(_aligned(inputs), Monitor(self.n_jobs))
        return np.frombuffer(outputs, np.float64).reshape(-1, *self._target_shape)

    @property
    def ranking_(self) -> DataFrame:
        """Every configuration, best first, with its error on the validation rows in the units of `y`."""
        return to_table(self._fitted()["ranking"])

    @property
    def curves_(self) -> DataFrame:
        """The choice's errors by repeat and epoch, on scaled rows, before any retraining."""
        return to_table(self._fitted()["curves"])

    @property
    def search_curves_(self) -> DataFrame:
        """The best start's error by repeat and generation, on scaled rows; empty if starts were drawn."""
        return to_table(self._fitted()["search_curves"])

    @property
    def coefs_(self) -> list[list[NDArray[np.float64]]]:
        """For each repeat and layer, the weights on scaled rows, of shape (inputs, units)."""
        return [[layer[:, :-1].T for layer in network] for network in self._layers()]

    @property
    def intercepts_(self) -> list[list[NDArray[np.float64]]]:
        """For each repeat and layer, the biases."""
        return [[layer[:, -1] for layer in network] for network in self._layers()]

    @property
    def preprocessing_(self) -> dict[str, Any]:
        """Between raw rows and the networks: any components, the scalers, any linear part."""
        return dict(json.loads(self._fitted()["predictor"].__getnewargs__()[0])["preprocessor"])

    def _layers(self) -> list[list[NDArray[np.float64]]]:
        networks = self._fitted()["predictor"].layers()
        return [[np.frombuffer(data).reshape(units, -1) for units, data in layers] for layers in networks]

    def _fitted(self) -> "_native._Fit":
        check_is_fitted(self)
        return self._fit

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_fit")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = True
        return tags


@contextmanager
def _naming(place: str, data: Any, fix: str) -> Iterator[None]:
    """Gives scikit-learn's complaints about `data` a place and a fix."""
    try:
        yield
    except (ValueError, TypeError) as error:
        cause = str(error).rstrip()
        if (column := _first_column_of_no_numbers(data)) is not None:
            cause, fix = f"the column {column!r} does not hold numbers", "encode it, or leave it out"
        elif isinstance(error, TypeError):  # scikit-learn's checks ask for these, as for sparse matrices.
            raise
        raise refusal(place, cause, fix) from None


def _first_column_of_no_numbers(data: Any) -> object:
    for name in getattr(data, "column_names", getattr(data, "columns", [])):
        try:
            values = np.asarray(data[name])
            values.astype(np.float64)
        except (ValueError, TypeError):
            return name
        if values.dtype.kind in "Mm":
            return name
    return None


def _targets(y: ArrayLike | None, rows: int) -> NDArray[np.float64]:
    if y is None:
        raise ValueError("BPRegressor requires y to be passed, but the target y is None")
    if np.isscalar(y):
        raise ValueError(f"it cannot be {y!r}")
    targets: NDArray[np.float64] = check_array(y, ensure_2d=False, input_name="y", **_NUMBERS)
    if len(targets) != rows:
        raise ValueError(f"inconsistent numbers of samples: X has {rows}, and y has {len(targets)}")
    return targets


def _aligned(values: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.require(values, requirements="A")


def _value(value: object) -> object:
    """Several layers come as an experiment has them, `[[8, 4]]`."""
    return tuple(value[0]) if isinstance(value, list) else value
