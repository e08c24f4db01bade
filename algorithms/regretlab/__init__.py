"""Sketches and bandit policies: SCFD, CBSCFD, Langevin Thompson sampling and their baselines."""

from regretlab.langevin import LMCTS
from regretlab.policies.linear import LinTS, LinUCB
from regretlab.policies.sketched import CBSCFD
from regretlab.sketches import FD, SCFD
from regretlab.storage import load, save

__all__ = ["CBSCFD", "FD", "LMCTS", "SCFD", "LinTS", "LinUCB", "load", "save"]
