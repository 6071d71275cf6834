"""Writes reference.json: what statsmodels, arch, scipy and pandas make of the cases in reference.rs.

Run it from this folder with numpy, pandas, scipy, statsmodels and arch installed.
"""

import json
from pathlib import Path

import numpy as np
import pandas as pd
from arch.bootstrap import SPA
from numpy.typing import NDArray
from scipy import optimize, stats
from statsmodels.regression.linear_model import OLS
from statsmodels.stats.diagnostic import acorr_ljungbox, pesaran_timmermann
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.sandwich_covariance import weights_uniform
from statsmodels.tools import eval_measures
from statsmodels.tsa.stattools import adfuller, diebold_mariano_test

Array = NDArray[np.float64]
ROWS, FIRST_ORIGIN, STEPS = 1303, 300, 3
ORIGINS = np.arange(FIRST_ORIGIN, ROWS - STEPS)


def noise(seed: int) -> Array:
    """A stretch of Lehmer's generator, uniform on (-1, 1)."""
    modulus = 2**31 - 1
    states = [pow(48271, seed * ROWS + row, modulus) for row in range(ROWS)]
    return np.array([2 * state / modulus - 1 for state in states])


SHOCKS = noise(1) * (1 + np.arange(ROWS) // 100 % 3)
SERIES = 200 + np.cumsum(0.02 + SHOCKS + 0.15 * np.r_[0, SHOCKS[:-1]])
SQUARES = pd.Series(SERIES).diff() ** 2
SCALE = np.sqrt(SQUARES.ewm(alpha=0.06).mean().to_numpy())[ORIGINS]


def forecast(gain: float, seed: int) -> Array:
    """The same at every step: part of the last shock, and some noise."""
    return np.asarray(SERIES + gain * SHOCKS + 0.1 * noise(seed))[ORIGINS]


def baselines(step: int) -> list[Array]:
    known, last = SERIES[: FIRST_ORIGIN + 1], SERIES[ORIGINS]
    drift, growth = np.diff(known).mean(), (known[1:] / known[:-1]).mean()
    mean = np.full_like(last, known.mean())
    return [last, last + step * drift, last * growth**step, mean]


def diebold_mariano(rival: Array, own: Array, step: int) -> list[float]:
    actual, rival, own = SERIES[ORIGINS + step] / SCALE, rival / SCALE, own / SCALE
    n = len(actual)
    test = diebold_mariano_test(actual, rival, own, lags=0, harvey_adj=True, horizon=step)
    statistic = test.statistic
    if step > 1:
        # That function has Bartlett's weights only; a regression takes equal ones.
        gains = (actual - rival) ** 2 - (actual - own) ** 2
        options = {"maxlags": step - 1, "kernel": weights_uniform}
        fit = OLS(gains, np.ones(n)).fit(cov_type="HAC", cov_kwds=options)
        statistic = fit.tvalues[0] * test.harvey_adj_factor
    return [statistic, stats.t.sf(statistic, n - 1)]


def measures(own: Array, step: int) -> list[float]:
    actual, last = SERIES[ORIGINS + step], SERIES[ORIGINS]
    rmse, mae = eval_measures.rmse(actual, own), eval_measures.meanabs(actual, own)
    line = stats.linregress(actual, own)
    return [
        rmse,
        mae,
        np.abs(1 - own / actual).mean(),
        mae / np.abs(np.diff(SERIES[: FIRST_ORIGIN + 1])).mean(),
        rmse / eval_measures.rmse(actual, last),
        1 - eval_measures.mse(actual, own) / eval_measures.mse(actual, last),
        np.mean(np.sign(actual - last) == np.sign(own - last)),
        np.mean(actual > last),
        line.slope,
        line.intercept,
        line.rvalue,
    ]


def spa(gain: float, count: int) -> dict[str, float]:
    actual = SERIES[ORIGINS + 1]
    grid = np.array([forecast(gain, seed) for seed in range(2, 2 + count)])
    losses = ((actual - grid) / SCALE).T ** 2
    p_value = 0.0
    for rival in baselines(1):
        excess = losses - ((actual - rival) / SCALE)[:, None] ** 2
        # bpcast studentises by the plain deviation, where arch takes a long-run one.
        excess /= excess.std(axis=0)
        test = SPA(0 * actual, excess, reps=10_000, studentize=False, seed=1)
        test.compute()
        p_value = max(p_value, test.pvalues["consistent"])
    return {"gain": gain, "count": count, "p_value": p_value}


def description(values: Array) -> list[float]:
    statistic, p_value, lags, *_ = adfuller(values)
    moments = [values.mean(), values.std(ddof=1), stats.skew(values), stats.kurtosis(values, fisher=False)]
    return [
        *moments,
        *stats.jarque_bera(values),
        statistic,
        p_value,
        lags,
        *acorr_ljungbox(values, [10]).iloc[0],
    ]


def comparison() -> list[list[float]]:
    """Each of three forecasts against a first: R², the statistic, and the two-sided p-value after Holm."""
    actual, first = SERIES[ORIGINS + 1], forecast(0.15, 2)
    others = [forecast(gain, seed) for gain, seed in [(0.15, 3), (0.5, 4), (0.0, 5)]]
    statistics = [diebold_mariano(first, other, 1)[0] for other in others]
    p_values = multipletests(2 * stats.t.sf(np.abs(statistics), len(actual) - 1), method="holm")[1]
    r_squared = [1 - np.mean((actual - other) ** 2) / actual.var() for other in others]
    return np.c_[r_squared, statistics, p_values].tolist()


def trading(symbols: int, has_opens: bool, cost: float = 0.0002) -> list[float]:
    """A row is a day, and 250 make a year."""
    shocks = pd.DataFrame({symbol: noise(10 + symbol) for symbol in range(symbols)})
    closes = (
        100
        * (
            1 + 0.01 * (shocks + 0.5 * shocks.shift(fill_value=0) + 0.4 * shocks.shift(2, fill_value=0))
        ).cumprod()
    )
    opens = closes.shift() * (1 + 0.002 * shocks)
    prices = opens.shift(-1).fillna(closes) if has_opens else closes
    returns, signals = (frame.iloc[FIRST_ORIGIN:-1] for frame in (prices.shift(-1) / prices - 1, shocks))
    ranks, fifth = signals.rank(axis=1), max(symbols // 5, 1)
    weights = (
        1.0 * (signals > 0) if symbols == 1 else (1.0 * (ranks > symbols - fifth) - (ranks <= fifth)) / fifth
    )
    turnover = weights.diff().fillna(weights).abs().sum(axis=1)

    def nets(cost: float) -> list[pd.Series]:
        bought = returns.index == FIRST_ORIGIN
        return [(weights * returns).sum(axis=1) - cost * turnover, returns.mean(axis=1) - cost * bought]

    def rivals(cost: float) -> list[pd.Series]:
        return [0 * turnover, nets(cost)[1]][: 2 if symbols == 1 else 1]

    def gain(cost: float) -> float:
        return min((1 + nets(cost)[0]).prod() - (1 + rival).prod() for rival in rivals(cost))

    figures = []
    for net in nets(cost):
        curve = (1 + net).cumprod()
        drawdown = (1 - curve / curve.cummax().clip(lower=1)).max()
        figures += [curve.iloc[-1] - 1, net.mean() / net.std() * 250**0.5, drawdown]
    tests = [stats.ttest_1samp(nets(cost)[0] - rival, 0, alternative="greater") for rival in rivals(cost)]
    figures += [
        turnover.mean(),
        optimize.brentq(gain, 0, 0.1, xtol=1e-16),
        max(test.pvalue for test in tests),
    ]
    return figures + ([ranks.corrwith(returns.rank(axis=1), axis=1).mean()] if symbols > 1 else [])


def main() -> None:
    own, last = forecast(0.15, 2), SERIES[ORIGINS]
    steps = range(1, STEPS + 1)
    tests = [[diebold_mariano(b, own, step) for b in baselines(step)] for step in steps]
    by_step = [max(p_value for _, p_value in row) for row in tests]
    direction = pesaran_timmermann(SERIES[ORIGINS + 1] - last, own - last, "larger")
    reference = {
        "measures": [measures(own, step) for step in steps],
        "diebold_mariano": tests,
        "p_value": multipletests(by_step, method="holm")[1].min(),
        "pesaran_timmermann": [direction.statistic, direction.pvalue],
        "description": [
            description(values) for values in (SERIES, np.diff(SERIES), SERIES[:25], noise(3) + SERIES / 9)
        ],
        "comparison": comparison(),
        "trading": [trading(*case) for case in [(1, False), (1, True), (12, True)]],
        "spa": [spa(*case) for case in [(0, 5), (0.03, 20), (0.1, 3), (0.15, 40)]],
    }
    lines = [f'"{key}": {json.dumps(value)}' for key, value in reference.items()]
    Path("reference.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    main()
