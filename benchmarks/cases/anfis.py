"""Hybrid learning on a grid: 64 rules on 19 rows, as in Behnia et al., and Jang's problem.

Both libraries get the same number and shape of sets and the same epochs, and otherwise keep their
own defaults. The data are simulated.
"""

import numpy as np

from benchmarks.harness import Case, Peer, timed

SMALL, MACKEY_GLASS = "64 rules, 64 epochs", "Mackey–Glass, 500 epochs"
# The sets on each input, their shape, the epochs and the training rows.
WORK = {SMALL: (4, "gaussian2", 64, 19), MACKEY_GLASS: (2, "bell", 500, 500)}


def cases(size, seed):
    rng = np.random.default_rng(seed)
    if size == SMALL:
        X = rng.uniform(-1, 1, (1000, 3))
        return X, 0.6 * X[:, 0] + 0.3 * np.sin(2 * X[:, 1]) + 0.2 * X[:, 0] * X[:, 2]
    # Euler steps of 0.1 from a random start: the peers' environment has no damlib to make it.
    x = [0.0] * 170 + [rng.uniform(1.1, 1.3)]
    for _ in range(11_300):
        x.append(0.99 * x[-1] + 0.02 * x[-171] / (1 + x[-171] ** 10))
    series, t = np.array(x[170::10]), np.arange(118, 1118)
    return series[t[:, None] + [-18, -12, -6, 0]], series[t + 6]


def trial(model, size, seed):
    X, y = cases(size, seed)
    n_rows = WORK[size][3]
    seconds, _ = timed(lambda: model.fit(X[:n_rows], y[:n_rows]))
    return seconds, np.sqrt(np.mean((model.predict(X[n_rows:]).ravel() - y[n_rows:]) ** 2))


def ours(size, seed):
    from damlib import ANFISRegressor

    count, shape, epochs, _ = WORK[size]
    model = ANFISRegressor(partition="grid", n_memberships=count, membership=shape, epochs=epochs)
    return trial(model, size, seed)


def toolbox(size, seed):
    from anfis_toolbox import ANFISRegressor

    count, shape, epochs, _ = WORK[size]
    return trial(ANFISRegressor(n_mfs=count, mf_type=shape, epochs=epochs), size, seed)


CASE = Case(
    title="ANFIS, hybrid learning",
    sizes=list(WORK),
    error="held-out RMSE",
    ours=ours,
    peers={"anfis-toolbox": Peer(toolbox, target=30)},
    seeds=3,
    rounds=1,  # the peer's turn takes a minute
)
