"""Bandit problems whose rounds are fixed by a seed, and the loop that plays policies on them."""

from regretlab.environments.base import Environment, Round
from regretlab.environments.classification import BlockBandit, TargetClassBandit
from regretlab.environments.playing import Trace, play, play_together
from regretlab.environments.simulated import LinearBandit, LogisticBandit, QuadraticBandit

__all__ = [
    "BlockBandit",
    "Environment",
    "LinearBandit",
    "LogisticBandit",
    "QuadraticBandit",
    "Round",
    "TargetClassBandit",
    "Trace",
    "play",
    "play_together",
]
