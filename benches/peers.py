"""The peers' speed on some work, in GCUPS.

Each gets its best showing: compile time and start-up are left out, and JAX is tried in two layouts where
it has two.
"""

import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import jax
import jax.numpy as jnp
import numpy as np
from scipy.linalg import blas, cho_factor, cho_solve
from work import RATES, Work

Array = np.ndarray
Weights = tuple[jax.Array, ...]
State = tuple[Weights, Weights, Weights, jax.Array]


def windows(job: Work, closes: list[float]) -> tuple[Array, Array]:
    width = job.lags + job.outputs
    returns = np.diff(np.log(closes))[: job.rows + width - 1]
    returns = ((returns - returns.mean()) / returns.std()).astype("f4")
    rows = np.stack([returns[i : i + job.rows] for i in range(width)], 1)
    return rows[:, : job.lags], rows[:, job.lags :]


def seconds_per_epoch(train: Callable[[int], object]) -> float:
    """The best of three runs that are long enough to time, after one to warm up."""

    def timed(epochs: int) -> float:
        began = time.process_time()
        train(epochs)
        return (time.process_time() - began) / epochs

    timed(1)
    epochs = max(10, round(0.1 / timed(2)))  # fewer would charge JAX for making its buffers
    return min(timed(epochs) for _ in range(3))


def compiled(source: str, folder: str, *options: str) -> str:
    """The compiler has its own handler for faults, so it cannot run with AVX-512 hidden."""
    command = ["cc", "-O2", str(Path(__file__).with_name(source)), *options, "-o", f"{folder}/program"]
    subprocess.run(command, check=True, env=os.environ | {"LD_PRELOAD": ""})
    return command[-1]


def autodiff_gradient(p: Weights, x: jax.Array, y: jax.Array) -> Weights:
    def loss(p: Weights) -> jax.Array:
        a = x
        for weights, biases in zip(p[:-2:2], p[1:-2:2], strict=True):
            a = jax.nn.sigmoid(a @ weights + biases)
        return 0.5 * jnp.sum((a @ p[-2] + p[-1] - y) ** 2) / len(x)

    return jax.grad(loss)(p)


def networks_last_gradient(p: Weights, x: jax.Array, y: jax.Array) -> Weights:
    """By hand, for one hidden layer and one output, with the networks along the last axis."""
    batch, lags = x.shape
    if batch == 1:
        a = jax.nn.sigmoid(sum((p[0][i] * x[0, i] for i in range(lags)), p[1]))
        e = (a * p[2]).sum(0) + p[3] - y[0]
        d = e * p[2] * a * (1 - a)
        return x[0][:, None, None] * d, d, e * a, e
    a = jax.nn.sigmoid((x @ p[0].reshape(lags, -1)).reshape(batch, *p[1].shape) + p[1])
    e = ((a * p[2]).sum(1) + p[3] - y[:, None]) / batch
    d = e[:, None] * p[2] * a * (1 - a)
    return (x.T @ d.reshape(batch, -1)).reshape(p[0].shape), d.sum(0), (e[:, None] * a).sum(0), e.sum(0)


def updated(job: Work, state: State, g: Weights, rate: jax.Array) -> State:
    p, last, squares, count = state
    if job.trainer == "adam":
        last = jax.tree.map(lambda m, g: 0.9 * m + 0.1 * g, last, g)
        squares = jax.tree.map(lambda v, g: 0.999 * v + 0.001 * g * g, squares, g)
        rate = rate * jnp.sqrt(1 - 0.999**count) / (1 - 0.9**count)
        p = jax.tree.map(lambda p, m, v: p - rate * m / (jnp.sqrt(v) + 1e-8), p, last, squares)
        return p, last, squares, count + 1
    if not job.momentum:
        return jax.tree.map(lambda p, g: p - rate * g, p, g), last, squares, count
    last = jax.tree.map(lambda m, g: job.momentum * m - rate * g, last, g)
    return jax.tree.map(jnp.add, p, last), last, squares, count


def jax_seconds_per_epoch(job: Work, x: Array, y: Array, hidden: int, is_vmapped: bool) -> float:
    random, batch = np.random.default_rng(0), job.batch or job.rows
    outputs = (job.outputs,) if job.outputs > 1 else ()
    shapes: list[tuple[int, ...]] = [
        shape for layer in job.layers(hidden)[:-1] for shape in (layer, layer[1:])
    ]
    shapes += [(hidden, *outputs), outputs]
    shapes = [(job.networks, *shape) if is_vmapped else (*shape, job.networks) for shape in shapes]
    start = tuple(jnp.array(random.uniform(-0.25, 0.25, shape).astype("f4")) for shape in shapes)
    gradient = autodiff_gradient if is_vmapped else networks_last_gradient
    batches = jnp.array(x).reshape(-1, batch, job.lags), jnp.array(y).reshape(-1, batch, *outputs)

    def train(p: Weights, rate: jax.Array, epochs: int) -> Weights:
        def step(state: State, samples: tuple[jax.Array, jax.Array]) -> tuple[State, None]:
            return updated(job, state, gradient(state[0], *samples), rate), None

        zeros = jax.tree.map(jnp.zeros_like, p)
        state = p, zeros, zeros, jnp.float32(1)
        return jax.lax.fori_loop(0, epochs, lambda _, s: jax.lax.scan(step, s, batches)[0], state)[0]

    run = jax.jit(jax.vmap(train, (0, 0, None)) if is_vmapped else train)
    rates = jnp.array(np.resize(RATES, job.networks).astype("f4"))
    return seconds_per_epoch(lambda epochs: jax.block_until_ready(run(start, rates, epochs)))


def jax_gcups(job: Work, closes: list[float]) -> float:
    x, y = windows(job, closes)
    layouts = (True, False) if job.depth == job.outputs == 1 else (True,)
    seconds = sum(
        min(jax_seconds_per_epoch(job, x, y, hidden, layout) for layout in layouts) for hidden in job.hidden
    )
    return job.networks * job.weights * job.rows / seconds / 1e9


def fann_gcups(job: Work, closes: list[float]) -> float:
    x, y = windows(job, closes)
    with tempfile.TemporaryDirectory() as folder:
        program, data = compiled("fann_sweep.c", folder, "-lfloatfann", "-lm"), f"{folder}/train"
        np.savetxt(data, np.c_[x, y], "%.7f", header=f"{job.rows} {job.lags} 1", comments="")
        mode, epochs = "online" if job.batch == 1 else "full", 100
        words = [program, data, mode, job.momentum, epochs, *job.hidden]
        seconds = float(subprocess.check_output([str(word) for word in words]))
    return job.weights * job.rows * epochs / seconds / 1e9


def numpy_lm_seconds_per_epoch(job: Work, x: Array, y: Array, hidden: int) -> float:
    """Levenberg-Marquardt for one output, in f64 on BLAS and LAPACK, charged one solve per epoch."""
    shapes = [(units, inputs + 1) for inputs, units in job.layers(hidden)]
    ends = np.cumsum([units * inputs for units, inputs in shapes])
    start = np.random.default_rng(0).uniform(-0.25, 0.25, ends[-1])
    jacobian = np.empty((len(start), job.rows))
    values = [np.ones((inputs, job.rows)) for _, inputs in shapes]
    values[0][:-1] = x.T

    def train(epochs: int) -> None:
        w = start
        for _ in range(epochs):
            layers = [part.reshape(shape) for part, shape in zip(np.split(w, ends), shapes, strict=False)]
            for layer, below, above in zip(layers, values, values[1:], strict=False):
                np.reciprocal(1 + np.exp(-layer @ below), out=above[:-1])
            error, delta = y[:, 0] - layers[-1][0] @ values[-1], np.ones((1, job.rows))
            for layer, a, block in list(zip(layers, values, np.split(jacobian, ends), strict=False))[::-1]:
                np.multiply(delta[:, None], a, out=block.reshape(*layer.shape, -1))
                if a is not values[0]:
                    delta = np.dot(layer.T[:-1], delta) * a[:-1] * (1 - a[:-1])
            normal = blas.dsyrk(1.0, jacobian.T, trans=1) + 10 * np.eye(len(w))
            w = w + cho_solve(cho_factor(normal, check_finite=False), jacobian @ error)

    return seconds_per_epoch(train)


def jax_fitness_rate(job: Work, closes: list[float]) -> float:
    """The mean squared errors of a population under `vmap`, with the rows first or last: the faster."""
    x, y = map(jnp.array, windows(job, closes))
    shapes = (job.lags, *job.hidden), job.hidden, job.hidden, ()
    random, columns = np.random.default_rng(0), x.T
    population = tuple(
        jnp.array(random.uniform(-1, 1, (job.networks, *shape)).astype("f4")) for shape in shapes
    )

    def rows_first(p: Weights) -> jax.Array:
        return jnp.mean((jax.nn.sigmoid(x @ p[0] + p[1]) @ p[2] + p[3] - y[:, 0]) ** 2)

    def rows_last(p: Weights) -> jax.Array:
        return jnp.mean((p[2] @ jax.nn.sigmoid(p[0].T @ columns + p[1][:, None]) + p[3] - y[:, 0]) ** 2)

    def seconds(error: Callable[[Weights], jax.Array]) -> float:
        fitness = jax.jit(jax.vmap(error))
        return seconds_per_epoch(
            lambda times: [fitness(population).block_until_ready() for _ in range(times)]
        )

    return job.weights * job.rows * job.networks / min(map(seconds, (rows_first, rows_last))) / 1e9


def numpy_lm_gcups(job: Work, closes: list[float]) -> float:
    x, y = windows(job, closes)
    seconds = sum(numpy_lm_seconds_per_epoch(job, x, y, hidden) for hidden in job.hidden)
    return job.weights * job.rows / seconds / 1e9


def ceiling_gcups(instructions: str) -> float:
    """A connection update needs two multiply-adds."""
    with tempfile.TemporaryDirectory() as folder:
        width = f"-DBYTES={64 if instructions == 'avx512' else 32}"
        return float(subprocess.check_output([compiled("ceiling.c", folder, "-march=native", width)])) / 2
