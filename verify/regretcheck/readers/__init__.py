"""A user's file as rows of numbers, whatever its format and spelling."""

from regretcheck.readers.labelled import LabelledTable, read_labelled
from regretcheck.readers.reading import ReadOptions
from regretcheck.readers.rows import Rows, open_rows

__all__ = ["LabelledTable", "ReadOptions", "Rows", "open_rows", "read_labelled"]
