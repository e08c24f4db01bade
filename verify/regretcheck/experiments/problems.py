"""From the `problem` of an experiment to an environment."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from regretcheck.errors import InputError
from regretcheck.experiments.definition import Labelled, Simulated
from regretlab.datasets import DatasetError, load_dataset
from regretlab.environments import (
    BlockBandit,
    Environment,
    LinearBandit,
    LogisticBandit,
    QuadraticBandit,
    TargetClassBandit,
)


@dataclass(frozen=True, eq=False)
class Samples:
    """Labelled rows, ready to play once multiplied by `scale`."""

    features: NDArray[np.generic]
    labels: NDArray[np.intp]
    description: str
    scale: float = 1.0

    def fingerprint(self) -> str:
        digest = hashlib.sha256(np.ascontiguousarray(self.features).data)
        digest.update(self.labels.astype("<i8").tobytes())
        return digest.hexdigest()


def load_samples(problem: Simulated | Labelled, root: Path | None) -> Samples | None:
    if isinstance(problem, Simulated):
        return None
    try:
        dataset = load_dataset(problem.dataset, root, part=problem.part, one_hot=False)
    except DatasetError as error:
        raise InputError(str(error)) from error
    features = dataset.features
    if problem.scaling == "unit-rows":
        norms = np.linalg.norm(features, axis=1, keepdims=True)
        return Samples(features / np.where(norms > 0, norms, 1), dataset.labels, dataset.description)
    scale = 1 / (float(max(features.max(), -features.min())) or 1.0)
    # Only images are float32. As bytes they travel to the workers in a quarter of the time.
    compact = features.astype(np.uint8) if features.dtype == np.float32 else features
    return Samples(compact, dataset.labels, dataset.description, scale)


def make_environment(
    problem: Simulated | Labelled, samples: Samples | None, run: int, seed: int
) -> Environment:
    """The environment of one run. The target class, where there is one, goes round with `run`."""
    if isinstance(problem, Simulated):
        options = problem.model_dump(exclude={"kind"}, exclude_none=True)
        kinds = {"linear": LinearBandit, "logistic": LogisticBandit, "quadratic": QuadraticBandit}
        environment: Environment = kinds[problem.kind](**options, seed=seed)
        return environment
    assert samples is not None
    if problem.kind == "blocks":
        return BlockBandit(samples.features, samples.labels, scale=samples.scale, seed=seed)
    classes = np.unique(samples.labels)
    target = classes[run % len(classes)]
    return TargetClassBandit(samples.features, samples.labels, target, scale=samples.scale, seed=seed)
