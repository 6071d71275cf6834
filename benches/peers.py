"""The peers' speed on some work, in GCUPS.

Each gets its best showing: compile time and start-up are left out, and JAX is tried in two layouts.
"""

import subprocess
import tempfile
import time
from pathlib import Path

import jax
import jax.numpy as jnp
import numpy as np
from scipy.linalg import blas, cho_factor, cho_solve
from work import RATES, Work

EPOCHS = 10
Array = np.ndarray
Weights = tuple[jax.Array, ...]
State = tuple[Weights, Weights]


def windows(job: Work, closes: list[float]) -> tuple[Array, Array]:
    returns = np.diff(np.log(closes))[: job.rows + job.lags]
    returns = ((returns - returns.mean()) / returns.std()).astype("f4")
    return np.stack([returns[i : i + job.rows] for i in range(job.lags)], 1), returns[job.lags :]


def jax_seconds_per_epoch(job: Work, x: Array, y: Array, hidden: int, layout: str) -> float:
    nets, lags, batch = job.networks, job.lags, job.batch or job.rows
    random = np.random.default_rng(0)

    def weights(*shape: int) -> jax.Array:
        return jnp.array(random.uniform(-0.25, 0.25, shape).astype("f4"))

    def autodiff_gradient(p: Weights, x: jax.Array, y: jax.Array) -> Weights:
        return jax.grad(lambda p: 0.5 * jnp.mean((jax.nn.sigmoid(x @ p[0] + p[1]) @ p[2] + p[3] - y) ** 2))(p)

    def networks_last_gradient(p: Weights, x: jax.Array, y: jax.Array) -> Weights:
        if batch == 1:
            a = jax.nn.sigmoid(sum((p[0][i] * x[0, i] for i in range(lags)), p[1]))
            e = (a * p[2]).sum(0) + p[3] - y[0]
            d = e * p[2] * a * (1 - a)
            return x[0][:, None, None] * d, d, e * a, e
        a = jax.nn.sigmoid((x @ p[0].reshape(lags, -1)).reshape(batch, hidden, nets) + p[1])
        e = ((a * p[2]).sum(1) + p[3] - y[:, None]) / batch
        d = e[:, None] * p[2] * a * (1 - a)
        return (x.T @ d.reshape(batch, -1)).reshape(p[0].shape), d.sum(0), (e[:, None] * a).sum(0), e.sum(0)

    shapes = [(lags, hidden), (hidden,), (hidden,), ()]
    vmapped = layout == "vmap"
    start = tuple(weights(*((nets, *s) if vmapped else (*s, nets))) for s in shapes)
    gradient = autodiff_gradient if vmapped else networks_last_gradient
    batches = jnp.array(x).reshape(-1, batch, lags), jnp.array(y).reshape(-1, batch)

    def train(p: Weights, rate: jax.Array, epochs: int) -> Weights:
        def step(state: State, samples: tuple[jax.Array, jax.Array]) -> tuple[State, None]:
            p, last = state
            g = gradient(p, *samples)
            if not job.momentum:
                return (jax.tree.map(lambda p, g: p - rate * g, p, g), last), None
            last = jax.tree.map(lambda m, g: job.momentum * m - rate * g, last, g)
            return (jax.tree.map(jnp.add, p, last), last), None

        state = p, jax.tree.map(jnp.zeros_like, p)
        return jax.lax.fori_loop(0, epochs, lambda _, s: jax.lax.scan(step, s, batches)[0], state)[0]

    run = jax.jit(jax.vmap(train, (0, 0, None)) if vmapped else train)
    rates = jnp.array(np.resize(RATES, nets).astype("f4"))
    jax.block_until_ready(run(start, rates, 1))
    began = time.process_time()
    jax.block_until_ready(run(start, rates, EPOCHS))
    return (time.process_time() - began) / EPOCHS


def jax_gcups(job: Work, closes: list[float]) -> float:
    x, y = windows(job, closes)
    seconds = sum(
        min(jax_seconds_per_epoch(job, x, y, hidden, layout) for layout in ("vmap", "networks-last"))
        for hidden in job.hidden
    )
    return job.networks * job.updates_per_epoch / seconds / 1e9


def fann_gcups(job: Work, closes: list[float]) -> float:
    x, y = windows(job, closes)
    with tempfile.TemporaryDirectory() as folder:
        program, data = f"{folder}/fann_sweep", f"{folder}/train"
        source = Path(__file__).with_name("fann_sweep.c")
        subprocess.run(["cc", "-O2", source, "-lfloatfann", "-lm", "-o", program], check=True)
        np.savetxt(data, np.c_[x, y], "%.7f", header=f"{job.rows} {job.lags} 1", comments="")
        mode, epochs = "online" if job.batch == 1 else "full", EPOCHS * 10
        words = [program, data, mode, job.momentum, epochs, *job.hidden]
        seconds = float(subprocess.check_output([str(word) for word in words]))
    return job.updates_per_epoch * epochs / seconds / 1e9


def numpy_lm_gcups(job: Work, closes: list[float]) -> float:
    """Levenberg-Marquardt in f64 on BLAS and LAPACK, charged one solve per epoch."""
    x, y = windows(job, closes)
    x, y = np.c_[x, np.ones(len(x))], y.astype("f8")
    random = np.random.default_rng(0)

    def forward(w: Array, hidden: int) -> tuple[Array, Array]:
        a = 1 / (1 + np.exp(-w[: -hidden - 1].reshape(hidden, -1) @ x.T))
        return a, y - w[-hidden - 1 : -1] @ a - w[-1]

    began = time.process_time()
    for hidden in job.hidden:
        split = hidden * x.shape[1]
        w = random.uniform(-0.25, 0.25, split + hidden + 1)
        jacobian = np.ones((len(w), len(x)))

        a, error = forward(w, hidden)
        inputs = np.ascontiguousarray(x.T)
        for _ in range(EPOCHS):
            delta = w[split:-1, None] * a * (1 - a)
            np.multiply(delta[:, None], inputs, out=jacobian[:split].reshape(hidden, -1, len(x)))
            jacobian[split:-1] = a
            normal = blas.dsyrk(1.0, jacobian.T, trans=1) + 10 * np.eye(len(w))
            w = w + cho_solve(cho_factor(normal, check_finite=False), jacobian @ error)
            a, error = forward(w, hidden)
    return job.updates_per_epoch * EPOCHS / (time.process_time() - began) / 1e9


def ceiling_gcups() -> float:
    """A connection update needs two multiply-adds."""
    with tempfile.TemporaryDirectory() as folder:
        source = Path(__file__).with_name("ceiling.c")
        subprocess.run(["cc", "-O2", "-march=native", source, "-o", f"{folder}/ceiling"], check=True)
        return float(subprocess.check_output([f"{folder}/ceiling"])) / 2
