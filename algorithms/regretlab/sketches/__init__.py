"""Sketches of a stream of rows: Frequent Directions and its variants."""

from regretlab.sketches.fd import FD
from regretlab.sketches.scfd import RFD, SCFD
from regretlab.sketches.variants import CFD, PFD

__all__ = ["CFD", "FD", "PFD", "RFD", "SCFD"]
