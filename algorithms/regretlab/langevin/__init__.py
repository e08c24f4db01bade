"""LMC-TS, and its steps as pure functions that take their noise and their batches as arguments."""

from regretlab.glm import GLM
from regretlab.history import Batch
from regretlab.langevin.ensemble import LMCTSEnsemble
from regretlab.langevin.gradients import batch_gradient, svrg_gradient
from regretlab.langevin.lmcts import LMCTS
from regretlab.langevin.step import langevin_step, linear_gradient, linear_loop
from regretlab.stability import DivergenceError

__all__ = [
    "GLM",
    "LMCTS",
    "Batch",
    "DivergenceError",
    "LMCTSEnsemble",
    "batch_gradient",
    "langevin_step",
    "linear_gradient",
    "linear_loop",
    "svrg_gradient",
]
