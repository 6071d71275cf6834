"""Writes reference.json: 20 epochs of every trainer, straight from its formulas.

It shares nothing with the Rust code: even its derivatives come from complex steps, not
from back-propagation. Run it from this folder with numpy installed.
"""

import json
from collections.abc import Callable, Iterator
from itertools import count, islice
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Trajectory = Iterator[Array]

# A 2-3-2 network, tanh then linear. 23 rows leave a short last batch.
ROWS, OUTPUTS, P, EPOCHS = 23, 2, 17, 20
N = ROWS * OUTPUTS
X = np.sin(np.outer(np.arange(ROWS), [0.9, 2.3]) + 1).round(2)
D = np.c_[X[:, 0] * X[:, 1], np.sin(3 * X[:, 0]) - X[:, 1] / 2].round(2)
START = (0.8 * np.sin(np.arange(1, P + 1) ** 2)).round(2)
EYE = np.eye(P)


def errors(w: Array, rows: slice = slice(None)) -> Array:
    hidden, output = w[:9].reshape(3, 3), w[9:].reshape(2, 4)
    units = np.tanh(X[rows] @ hidden[:, :2].T + hidden[:, 2])
    return np.ravel(D[rows] - units @ output[:, :3].T - output[:, 3])


def jacobian(w: Array, rows: slice = slice(None)) -> Array:
    return np.array([-errors(w + 1e-30j * unit, rows).imag / 1e-30 for unit in EYE]).T


def sse(w: Array, rows: slice = slice(None)) -> float:
    return float(np.sum(errors(w, rows) ** 2))


def mean_gradient(w: Array, decay: float, rows: slice = slice(None)) -> Array:
    """Of the rows' mean E = 1/2 sum (d - O)^2, plus decay/2 |W|^2."""
    return np.array(-errors(w, rows) @ jacobian(w, rows) / len(X[rows]) + decay * w)


def loss(w: Array, decay: float) -> float:
    """The same objective in MATLAB's units, those of the mean squared error."""
    return sse(w) / N + decay * float(w @ w) / OUTPUTS


def gradient(w: Array, decay: float) -> Array:
    return 2 / OUTPUTS * mean_gradient(w, decay)


def batches(size: int) -> list[slice]:
    return [slice(first, first + size) for first in range(0, ROWS, size)]


def bp(
    name: str,
    batch: int,
    learning_rate: float,
    momentum: float = 0,
    weight_decay: float = 0,
) -> Trajectory:
    w, step, last, rate = START, 0 * START, None, learning_rate
    while True:
        error = 0.0
        for rows in batches(batch):
            error += sse(w, rows)
            step = momentum * step - rate * mean_gradient(w, weight_decay, rows)
            w = w + step
        if name == "bp-adaptive" and last is not None:
            if error > 1.04 * last:
                EVENTS.add("rate cut")
                rate *= 0.7
            elif error < last:
                rate *= 1.05
        last = error
        yield w


def adam(_: str, batch: int, learning_rate: float = 0.001, weight_decay: float = 0) -> Trajectory:
    w, m, v, updates = START, 0 * START, 0 * START, count(1)
    while True:
        for rows in batches(batch):
            g, t = mean_gradient(w, weight_decay, rows), next(updates)
            m, v = 0.9 * m + 0.1 * g, 0.999 * v + 0.001 * g * g
            divisor = np.sqrt(v / (1 - 0.999**t)) + 1e-8
            w = w - learning_rate * m / (1 - 0.9**t) / divisor
        yield w


def traingd(name: str, learning_rate: float = 0.01, weight_decay: float = 0) -> Trajectory:
    mc = 0.9 if name in ("traingdm", "traingdx") else 0
    w, lr, step = START, learning_rate, None
    while True:
        plain = -lr * gradient(w, weight_decay)
        step = plain if step is None else mc * step + (1 - mc) * plain
        ratio = loss(w + step, weight_decay) / loss(w, weight_decay)
        adaptive = name in ("traingda", "traingdx")
        if adaptive and ratio > 1.04:
            EVENTS.add("undone")
            lr, step = 0.7 * lr, None
        else:
            w, lr = w + step, 1.05 * lr if adaptive and ratio < 1 else lr
        yield w


def trainrp(_: str, deltamax: float = 50, weight_decay: float = 0) -> Trajectory:
    w, steps, last = START, np.full(P, 0.07), gradient(START, weight_decay)
    while True:
        g = gradient(w, weight_decay)
        factors = np.select([g * last > 0, g * last < 0], [1.2, 0.5], 1)
        steps = np.minimum(steps * factors, deltamax)
        w, last = w - steps * np.sign(g), g
        yield w


def trainscg(_: str, weight_decay: float = 0) -> Trajectory:
    """In the notation of Moller's paper."""
    w, lam, lam_bar, success = START, 5e-7, 0.0, True
    p = r = -gradient(w, weight_decay)
    for k in count(1):
        size = p @ p
        if success:
            sigma = 5e-5 / np.sqrt(size)
            delta = p @ (gradient(w + sigma * p, weight_decay) + r) / sigma
        delta += (lam - lam_bar) * size
        if delta <= 0:
            lam_bar = 2 * (lam - delta / size)
            delta, lam = -delta + lam * size, lam_bar
        mu = p @ r
        trial = w + mu / delta * p
        fall = loss(w, weight_decay) - loss(trial, weight_decay)
        comparison = 2 * delta * fall / mu**2
        success = comparison >= 0
        if success:
            w, last, r, lam_bar = trial, r, -gradient(trial, weight_decay), 0.0
            p = r if k % P == 0 else r + (r @ r - r @ last) / mu * p
            lam = lam / 4 if comparison >= 0.75 else lam
        else:
            EVENTS.add("undone")
            lam_bar = lam
        if comparison < 0.25:
            lam += delta * (1 - comparison) / size
        yield w


def marquardt_step(w: Array, mu: float, b: float, a: float) -> tuple[Array, float]:
    """Lowers b SSE + a |W|^2."""
    j, e = jacobian(w), errors(w)
    while mu <= 1e10:
        trial = w + np.linalg.solve(b * j.T @ j + (mu + a) * EYE, b * e @ j - a * w)
        if b * sse(trial) + a * trial @ trial < b * sse(w) + a * w @ w:
            return trial, max(mu / 10, 1e-20)
        EVENTS.add("retried")
        mu *= 10
    raise ArithmeticError("converged too soon")


def trainlm(_: str, weight_decay: float = 0) -> Trajectory:
    w, mu = START, 1e-3
    while True:
        w, mu = marquardt_step(w, mu, 1 / N, weight_decay / OUTPUTS)
        yield w


def trainbr(_: str) -> Trajectory:
    w, mu, gamma = START, 0.005, float(P)
    while True:
        a, b = gamma / float(2 * w @ w), (N - gamma) / (2 * sse(w))
        # Gamma reuses the step's J, as in the toolbox of newff's day.
        j = jacobian(w)
        w, mu = marquardt_step(w, mu, b, a)
        gamma = P - a * np.trace(np.linalg.inv(b * j.T @ j + a * EYE))
        yield w


# The rare branches that the running case has taken.
EVENTS: set[str] = set()
DECAY = {"weight_decay": 0.01}
CASES: list[tuple[Callable[..., Trajectory], str, dict[str, float], set[str]]] = [
    (bp, "bp", {"batch": 1, "learning_rate": 0.05}, set()),
    (bp, "bp", {"batch": 5, "learning_rate": 0.2}, set()),
    (bp, "bp", {"batch": 1, "learning_rate": 0.02, "momentum": 0.8}, set()),
    (bp, "bp", {"batch": 1, "learning_rate": 0.05, "momentum": 0.5, **DECAY}, set()),
    (bp, "bp", {"batch": 5, "learning_rate": 0.1, "momentum": 0.9, **DECAY}, set()),
    (bp, "bp-adaptive", {"batch": 1, "learning_rate": 0.3}, {"rate cut"}),
    (bp, "bp-adaptive", {"batch": 5, "learning_rate": 0.6, **DECAY}, {"rate cut"}),
    (bp, "bp-adaptive", {"batch": ROWS, "learning_rate": 0.9}, {"rate cut"}),
    (adam, "adam", {"batch": 1}, set()),
    (adam, "adam", {"batch": 5, "learning_rate": 0.02, **DECAY}, set()),
    (traingd, "traingd", {}, set()),
    (traingd, "traingd", {"learning_rate": 0.3, **DECAY}, set()),
    (traingd, "traingdm", {"learning_rate": 0.3}, set()),
    (traingd, "traingda", {"learning_rate": 1}, {"undone"}),
    (traingd, "traingdx", {"learning_rate": 1}, {"undone"}),
    (traingd, "traingdx", {"learning_rate": 3, **DECAY}, {"undone"}),
    (trainrp, "trainrp", {}, set()),
    (trainrp, "trainrp", {"deltamax": 0.1, **DECAY}, set()),
    (trainscg, "trainscg", {}, {"undone"}),
    (trainscg, "trainscg", DECAY, set()),
    (trainlm, "trainlm", {}, {"retried"}),
    (trainlm, "trainlm", {"weight_decay": 0.001}, {"retried"}),
    (trainbr, "trainbr", {}, {"retried"}),
]


def rounded(values: Array | list[float]) -> list[float]:
    return [float(f"{value:.12g}") for value in np.ravel(values)]


def main() -> None:
    cases = []
    for trainer, name, settings, required in CASES:
        EVENTS.clear()
        path = list(islice(trainer(name, **settings), EPOCHS))
        assert required <= EVENTS, f"{name} with {settings} misses a branch"
        mse = rounded([sse(w) / N for w in path])
        case = {"algorithm": name, "settings": settings}
        cases.append(json.dumps({**case, "mse": mse, "weights": rounded(path[-1])}))
    problem = {"inputs": rounded(X), "targets": rounded(D), "start": rounded(START)}
    body = ",\n".join(cases)
    text = f'{{"problem": {json.dumps(problem)},\n"cases": [\n{body}\n]}}\n'
    Path("reference.json").write_text(text)


if __name__ == "__main__":
    main()
