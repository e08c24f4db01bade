"""The one measure of accuracy, and the streams on which fast paths are held against the references."""

import numpy as np

from regretcheck.engine.relations import THRESHOLD

SCHEDULES = ["paper", "empty", "every_round"]


def accuracy_ratio(computed, exact, scale, operations):
    """LAPACK's test ratio: the error in units of (operations × ε × scale)."""
    error = np.abs(np.asarray(computed) - np.asarray(exact, dtype=float))
    assert error.shape == np.shape(exact)
    return np.max(error / np.maximum(scale, np.finfo(float).tiny), initial=0) / (
        operations * np.finfo(float).eps
    )


def assert_accurate(computed, exact, scale, operations):
    assert accuracy_ratio(computed, exact, scale, operations) < THRESHOLD


def stream(name, dim, size, length):
    """Rows, and the regulariser that goes with them."""
    rng = np.random.default_rng(list(name.encode()))
    gaussian, cycle = rng.normal(size=(length, dim)), np.arange(length)
    turned = np.linalg.qr(rng.normal(size=(dim, dim))).Q
    rank = min(max(size - 1, 1), dim)
    return {
        "gaussian": (gaussian, 0.5),
        "ties": (np.eye(dim)[cycle % min(dim, size + 1)], 2.0),
        "turned ties": (turned[cycle % min(dim, size + 1)], 2.0),
        "repeated": (np.tile(gaussian[0], (length, 1)), 1e-6),
        "low rank": (gaussian[:, :rank] @ rng.integers(-3, 4, (rank, dim)), 1e-4),
        "nearly low rank": (gaussian[:, :rank] @ turned[:rank] + 1e-6 * gaussian, 1e-12),
        "zero rows": (gaussian * (cycle % 3 == 2)[:, None], 0.5),
        "graded columns": (gaussian * 100.0 ** -np.minimum(np.arange(dim), 5) @ turned, 1e-12),
        "growing": (gaussian * 4.0 ** cycle[:, None], 0.5),
        "huge": (gaussian * 1e150, 1e300),
        "tiny": (gaussian * 1e-150, 1e-300),
    }[name]


STREAMS = [
    "gaussian",
    "ties",
    "turned ties",
    "repeated",
    "low rank",
    "nearly low rank",
    "zero rows",
    "graded columns",
    "growing",
    "huge",
    "tiny",
]
