"""`BPRegressor`, held against scikit-learn and NumPy."""

import pickle
import re

import joblib
import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_dataframe_column_names_consistency, parametrize_with_checks

from bpcast import BPRegressor, _native


def choices(key):
    """The engine's own list, from its complaint about a wrong value."""
    with pytest.raises(ValueError, match="give one of") as error:
        BPRegressor(**{key: "?"}).fit([[0]], [0])
    return re.findall(r'"([a-z-]+)"', str(error.value))


@parametrize_with_checks(
    [BPRegressor(), BPRegressor(hidden=[2, (3, 2)], algorithm=["adam", "trainlm"], repeats=2)]
)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


def test_column_names_are_checked_as_scikit_learn_does():
    check_dataframe_column_names_consistency("BPRegressor", BPRegressor())


def test_the_parameters_are_the_engines_keys():
    ours = set(BPRegressor().get_params()) - {"random_state", "n_jobs", "progress", "lambda0"}
    assert ours | {"lambda"} == set(_native.regression_keys())


@pytest.mark.parametrize("key", ["algorithm", "init"])
def test_every_trainer_and_start_learns_what_no_line_can(table, key):
    X, y = table
    line = LinearRegression().fit(X[:200], y[:200]).score(X[200:], y[200:])
    for value in choices(key):
        model = BPRegressor(hidden=12, epochs=2000 if value.startswith("traingd") else 200, repeats=2)
        model.set_params(**{key: value}).fit(X[:200], y[:200])
        assert model.settings_[key] == value and model.score(X[200:], y[200:]) > line, value


def test_it_works_in_a_pipeline_in_cross_validation_and_in_other_processes(table):
    X, y = table
    X[::17, 1] = np.nan
    pipeline = make_pipeline(SimpleImputer(), BPRegressor(repeats=2))
    scores = cross_val_score(pipeline, X, y, cv=3)
    assert scores.min() > 0.9
    assert_array_equal(cross_val_score(pipeline, X, y, cv=3, n_jobs=2), scores)
    search = GridSearchCV(pipeline, {"bpregressor__hidden": [1, (8, 8)]}, cv=2, n_jobs=2).fit(X, y)
    assert search.best_params_ == {"bpregressor__hidden": (8, 8)}
    joblib.dump(search, "search.joblib")
    assert_array_equal(joblib.load("search.joblib").predict(X), search.predict(X))


def test_a_list_is_an_axis_and_the_ranking_is_by_error_on_the_held_out_rows(table):
    X, y = table
    fixed = {"shuffle": False, "validation": 60, "retrain": False, "repeats": 2}
    model = BPRegressor(hidden=[1, 8, (6, 4)], learning_rate=np.array([0.001, 0.03]), **fixed).fit(X, y)
    ranking = model.ranking_
    assert len(ranking) == 6 and ranking["validation_rmse"].is_monotonic_increasing
    for row in ranking.itertuples():
        hidden = tuple(map(int, row.hidden.split("x")))
        alone = BPRegressor(hidden=hidden, learning_rate=row.learning_rate, **fixed).fit(X, y)
        assert_allclose(np.sqrt(np.mean((alone.predict(X[-60:]) - y[-60:]) ** 2)), row.validation_rmse)
    assert_array_equal(clone(model).set_params(**model.best_params_).fit(X, y).predict(X), model.predict(X))


def test_rows_in_time_order_are_not_learnt_from_the_future(table):
    X, y = table
    model = BPRegressor(patience=0, epochs=20, validation=0.2, retrain=False)
    other = np.r_[y[:240], -y[240:]]
    for shuffle in [False, None]:
        first, second = (model.set_params(shuffle=shuffle).fit(X, each).predict(X) for each in [y, other])
        assert np.array_equal(first, second) == (shuffle is False)


def test_sorted_rows_are_learnt_as_well_as_any(table):
    X, y = table
    order = np.argsort(y[:200])
    assert BPRegressor().fit(X[order], y[order]).score(X[200:], y[200:]) > 0.95


def test_numpy_gets_the_predictions_from_the_weights(table):
    X, y = table
    model = BPRegressor(hidden=(5, 4), activation="tanh", hybrid=False, repeats=3).fit(X, np.c_[y, X[:, 0]])
    inputs, targets = (model.preprocessing_[name] for name in ["input_scaler", "target_scaler"])
    assert_allclose(inputs["centres"], X.mean(axis=0))
    outputs = []
    for (first, second, last), biases in zip(model.coefs_, model.intercepts_, strict=True):
        hidden = np.tanh((X - inputs["centres"]) / inputs["spreads"] @ first + biases[0])
        outputs.append(np.tanh(hidden @ second + biases[1]) @ last + biases[2])
    assert len(outputs) == 3
    assert_allclose(
        model.predict(X), np.mean(outputs, axis=0) * targets["spreads"] + targets["centres"], rtol=1e-9
    )


def test_a_curve_ends_at_the_error_of_the_fitted_network(table):
    X, y = table
    model = BPRegressor(algorithm="trainscg", hybrid=False, epochs=15, patience=0, repeats=1).fit(X, y)
    assert model.curves_["epoch"].tolist() == list(range(16)) and model.n_samples_fit_ == 300
    assert_allclose(model.curves_["train_mse"].iloc[-1], 1 - model.score(X, y))


def test_a_search_ends_where_training_begins(table):
    model = BPRegressor(init="ga", population=10, generations=6, epochs=1, repeats=2).fit(*table)
    last = model.search_curves_.query("generation == 6")["train_mse"]
    assert_allclose(last, model.curves_.query("epoch == 0")["train_mse"], rtol=1e-4)
    assert len(last) == 2 and BPRegressor(epochs=1).fit(*table).search_curves_.empty


def test_principal_components_drop_a_repeated_column_and_are_pickled(table):
    X, y = np.c_[table[0], 2 * table[0][:, 1]], table[1]
    model = pickle.loads(pickle.dumps(BPRegressor(pca=0.999).fit(X, y)))
    assert len(model.coefs_[0][0]) == 3 and model.score(X, y) > 0.95


def test_the_bits_depend_on_the_seed_and_on_nothing_else(table):
    X, y = table
    model = BPRegressor(hidden=[3, 5], epochs=20, seed=7)
    expected = model.fit(X, y).predict(X)
    many = np.tile(X, (100, 1))
    assert_array_equal(pickle.loads(pickle.dumps(model)).predict(many), np.tile(expected, 100))
    for data in [np.asfortranarray(X), X.astype(">f8"), X.tolist(), pd.DataFrame(X), pl.DataFrame(X)]:
        assert_array_equal(clone(model).fit(data, y).predict(data), expected)
    for changed in [{"n_jobs": 1}, {"n_jobs": 3}, {"seed": None, "random_state": 7}, model.settings_]:
        assert_array_equal(clone(model).set_params(**changed).fit(X, y).predict(X), expected)
    assert not np.array_equal(clone(model).set_params(seed=8).fit(X, y).predict(X), expected)


def test_a_configuration_that_diverges_is_ranked_last(table):
    ranking = BPRegressor(algorithm="bp", learning_rate=[1e3, 0.01], repeats=2).fit(*table).ranking_
    assert ranking["diverged"].tolist() == [0, 2] and ranking["validation_rmse"].isna().tolist() == [
        False,
        True,
    ]


@pytest.mark.parametrize(("key", "meant"), [("hiden", "hidden"), ("n_job", "n_jobs"), ("max_iter", "epochs")])
def test_an_unknown_key_is_refused_at_once(key, meant):
    with pytest.raises(ValueError, match=f"unknown key `{key}`\n help: did you mean `{meant}`"):
        BPRegressor(**{key: 4})


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"hidden": 0}, "cannot be 0"),
        ({"hidden": []}, "lists no value"),
        ({"hidden": 10**9}, "weights"),
        ({"activation": "tahn"}, 'did you mean "tanh"'),
        ({"activation": np.tanh}, "cannot be <ufunc"),
        ({"algorithm": "trainlm", "learning_rate": 0.1}, "not used by trainlm"),
        ({"algorithm": "trainscg", "lambda0": -1}, "above 0"),
        ({"algorithm": "bp", "learning_rate": 1e3}, "diverged"),
        ({"scale": "window"}, "series only"),
        ({"seed": {"a": 1}}, "no value of it"),
        ({"repeats": [1, 2]}, "a whole number"),
        ({"validation": 0}, "without validation rows"),
        ({"validation": 300}, "none to learn from"),
        ({"seed": 1, "random_state": 1}, "another name"),
        ({"n_jobs": 1.5}, "n_jobs"),
    ],
)
def test_a_bad_setting_is_a_value_error_with_its_fix(table, parameters, message):
    with pytest.raises(ValueError, match=f"(?s){message}.*\n help: |help: .*{message}"):
        BPRegressor(**parameters).fit(*table)


@pytest.mark.parametrize(
    ("X", "y", "message"),
    [
        ([[0, 1], [2, np.nan]], [0, 1], r"X\[1, 1\]: the value is NaN"),
        ([[0], [1]], [-np.inf, 1], r"y\[0, 0\]: the value is -inf"),
        ([[0], [1e200]], [0, 1], "the limit is 1e60"),
        ([[0], ["a"]], [0, 1], "X: could not convert"),
        ([[0], [1]], ["a", "b"], "y: could not convert"),
        (pd.DataFrame({"day": pd.date_range("2024", periods=2), "x": 1.0}), [0, 1], "X: .*'day'"),
        ([0, 1], [0, 1], "X: Expected 2D array"),
        ([[0], [1, 2]], [0, 1], "X: "),
        ([[0], [1]], [0, 1, 2], "X has 2, and y has 3"),
        ([[0], [1]], 5, "y: "),
        ([[0], [1]], np.zeros((2, 0)), "y: "),
    ],
)
def test_bad_rows_are_a_value_error_that_leaves_nothing_fitted(table, X, y, message):
    model = BPRegressor(epochs=1).fit(*table)
    with pytest.raises(ValueError, match=f"(?s){message}.*\n help: "):
        model.fit(X, y)
    with pytest.raises(NotFittedError):
        model.predict(table[0])
