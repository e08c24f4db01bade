import pytest

TINY = """
format = 1
name = "tiny"
horizon = 60
runs = 3
tuning = [{ settings = 3, seeds = 1 }, { settings = 2, seeds = 1 }]
problem = { kind = "linear", dim = 3, arms = 6, noise = 0.1 }

[methods]
LinUCB = { policy = "linucb", exploration = [0.3, 30, 3000] }
LMC-TS = { policy = "lmcts", step = [0.2, 0.4, 50], temperature = 0.01, steps = 5 }
Uniform = { policy = "uniform" }
"""


@pytest.fixture
def tiny():
    """The text of an experiment that takes a few milliseconds a task."""
    return TINY
