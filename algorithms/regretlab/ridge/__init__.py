"""The regressions behind the linear policies. They take checked input and are not public."""

from regretlab.ridge.blocks import BlockRidge
from regretlab.ridge.exact import Ridge
from regretlab.ridge.sketched import SketchedRidge

__all__ = ["BlockRidge", "Ridge", "SketchedRidge"]
