"""The search for counterexamples. It knows a subject's fields and axes, and nothing of any claim.

`tactics` propose cases, `gauge` measures them in floats, `archive` keeps the promising ones, `simplify`
makes a failing one readable, and `exact` has the last word. `search` holds these together.
"""

from regretcheck.fuzz.witnesses import replay

__all__ = ["replay"]
