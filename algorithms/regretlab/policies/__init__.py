"""Baseline policies, and the class on which to build one's own."""

from regretlab.policies.generalised import GLMTSL, SGDTS, UCBGLM, GLMEpsilonGreedy
from regretlab.policies.linear import EpsilonGreedy, LinTS, LinUCB
from regretlab.policies.neural import NeuralEpsilonGreedy, NeuralLinUCB, NeuralTS, NeuralUCB
from regretlab.policies.sketched import CBRAP, CBSCFD, SOFUL
from regretlab.policies.uniform import Uniform
from regretlab.policy import Policy

__all__ = [
    "CBRAP",
    "CBSCFD",
    "GLMTSL",
    "SGDTS",
    "SOFUL",
    "UCBGLM",
    "EpsilonGreedy",
    "GLMEpsilonGreedy",
    "LinTS",
    "LinUCB",
    "NeuralEpsilonGreedy",
    "NeuralLinUCB",
    "NeuralTS",
    "NeuralUCB",
    "Policy",
    "Uniform",
]
