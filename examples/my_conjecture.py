"""A conjecture that is false, by a factor of two.

regretcheck fuzz examples/my_conjecture.py:shrinkage_is_small
"""

from regretcheck import conjecture


@conjecture
def shrinkage_is_small(run):
    return run.shrinkage, run.energy / (2 * run.size)
