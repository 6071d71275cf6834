"""`BPRegressor`'s parameters. scikit-learn reads them from a signature, so they are spelt out here; a test
holds them to the engine's keys."""

from collections.abc import Callable, Sequence
from functools import wraps
from inspect import signature
from numbers import Integral
from typing import Any, ParamSpec, TypeAlias, TypeVar

import numpy as np
from sklearn.base import BaseEstimator

from . import _native
from ._errors import refusal
from ._settings import plain

_T = TypeVar("_T")
_P = ParamSpec("_P")
# A value, or several to try; None leaves it to the engine.
_Axis: TypeAlias = _T | Sequence[_T] | np.ndarray | None
_Hidden: TypeAlias = _Axis[int | Sequence[int]] | str

# Python keeps the word `lambda` for itself.
_NAMES = {"lambda": "lambda0"}
_OF_MLP_REGRESSOR = {
    "alpha": "weight_decay",
    "batch_size": "batch",
    "early_stopping": "patience",
    "hidden_layer_sizes": "hidden",
    "max_iter": "epochs",
    "n_iter_no_change": "patience",
    "solver": "algorithm",
    "verbose": "progress",
}


class UnknownKeyError(ValueError, TypeError):
    """Bad input to us, and an unexpected keyword to Python."""


def _refusing_unknown_keys(init: Callable[_P, None]) -> Callable[_P, None]:
    known = list(signature(init).parameters)[1:]
    init.__qualname__ = "BPRegressor.__init__"

    @wraps(init)
    def checked(*arguments: _P.args, **keywords: _P.kwargs) -> None:
        for name in keywords:
            if name not in known:
                meant = [_OF_MLP_REGRESSOR[name]] if name in _OF_MLP_REGRESSOR else known
                raise UnknownKeyError(_native.unknown_key(name, meant))
        init(*arguments, **keywords)

    return checked


def name_of(key: str) -> str:
    """The parameter for one of the engine's keys."""
    return _NAMES.get(key, key)


class Parameters(BaseEstimator):
    @_refusing_unknown_keys
    def __init__(
        self,
        *,
        hidden: _Hidden = None,
        activation: _Axis[str] = None,
        output: _Axis[str] = None,
        init: _Axis[str] = None,
        hybrid: _Axis[bool] = None,
        scale: _Axis[str] = None,
        pca: _Axis[float] = None,
        algorithm: _Axis[str] = None,
        learning_rate: _Axis[float] = None,
        batch: _Axis[int | str] = None,
        epochs: _Axis[int] = None,
        patience: _Axis[int] = None,
        goal: _Axis[float] = None,
        loss: _Axis[str] = None,
        precision: _Axis[str] = None,
        shuffle: _Axis[bool] = None,
        momentum: _Axis[float] = None,
        weight_decay: _Axis[float] = None,
        lr_final: _Axis[float] = None,
        lr_inc: _Axis[float] = None,
        lr_dec: _Axis[float] = None,
        max_perf_inc: _Axis[float] = None,
        beta1: _Axis[float] = None,
        beta2: _Axis[float] = None,
        epsilon: _Axis[float] = None,
        delta0: _Axis[float] = None,
        delt_inc: _Axis[float] = None,
        delt_dec: _Axis[float] = None,
        deltamax: _Axis[float] = None,
        sigma: _Axis[float] = None,
        lambda0: _Axis[float] = None,
        mu: _Axis[float] = None,
        mu_dec: _Axis[float] = None,
        mu_inc: _Axis[float] = None,
        mu_max: _Axis[float] = None,
        min_grad: _Axis[float] = None,
        population: _Axis[int] = None,
        generations: _Axis[int] = None,
        crossover: _Axis[float] = None,
        mutation: _Axis[float] = None,
        inertia: _Axis[float] = None,
        inertia_final: _Axis[float] = None,
        c1: _Axis[float] = None,
        c2: _Axis[float] = None,
        max_speed: _Axis[float] = None,
        repeats: int | None = None,
        validation: float | None = None,
        retrain: bool | None = None,
        seed: int | None = None,
        random_state: int | np.random.RandomState | None = None,
        n_jobs: int | None = None,
        progress: bool = True,
    ) -> None:
        self.hidden = hidden
        self.activation = activation
        self.output = output
        self.init = init
        self.hybrid = hybrid
        self.scale = scale
        self.pca = pca
        self.algorithm = algorithm
        self.learning_rate = learning_rate
        self.batch = batch
        self.epochs = epochs
        self.patience = patience
        self.goal = goal
        self.loss = loss
        self.precision = precision
        self.shuffle = shuffle
        self.momentum = momentum
        self.weight_decay = weight_decay
        self.lr_final = lr_final
        self.lr_inc = lr_inc
        self.lr_dec = lr_dec
        self.max_perf_inc = max_perf_inc
        self.beta1 = beta1
        self.beta2 = beta2
        self.epsilon = epsilon
        self.delta0 = delta0
        self.delt_inc = delt_inc
        self.delt_dec = delt_dec
        self.deltamax = deltamax
        self.sigma = sigma
        self.lambda0 = lambda0
        self.mu = mu
        self.mu_dec = mu_dec
        self.mu_inc = mu_inc
        self.mu_max = mu_max
        self.min_grad = min_grad
        self.population = population
        self.generations = generations
        self.crossover = crossover
        self.mutation = mutation
        self.inertia = inertia
        self.inertia_final = inertia_final
        self.c1 = c1
        self.c2 = c2
        self.max_speed = max_speed
        self.repeats = repeats
        self.validation = validation
        self.retrain = retrain
        self.seed = seed
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.progress = progress

    def _settings(self) -> dict[str, Any]:
        """Those that are set, by the engine's keys."""
        given = {key: getattr(self, name_of(key)) for key in _native.regression_keys()}
        if self.random_state is not None:
            if self.seed is not None:
                raise refusal("random_state", "it is another name for `seed`, which is set too", "give one")
            given["seed"] = _seed_of(self.random_state)
        return {key: plain(key, value) for key, value in given.items() if value is not None}


def _seed_of(state: object) -> object:
    if isinstance(state, np.random.RandomState):
        return state.randint(2**31)
    if isinstance(state, Integral) and int(state) >= 0:
        return state
    raise refusal(
        "random_state", f"it cannot be {state!r}", "give a whole number, 0 or more, or a RandomState"
    )
