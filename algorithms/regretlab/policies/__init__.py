"""Baseline policies, and the class on which to build one's own."""

from regretlab.policies.linear import EpsilonGreedy, LinTS, LinUCB
from regretlab.policies.sketched import CBRAP, CBSCFD, SOFUL
from regretlab.policies.uniform import Uniform
from regretlab.policy import Policy

__all__ = ["CBRAP", "CBSCFD", "SOFUL", "EpsilonGreedy", "LinTS", "LinUCB", "Policy", "Uniform"]
