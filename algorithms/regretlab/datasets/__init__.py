"""The data sets of the two papers, read from their original files, and scikit-learn's digits."""

from regretlab.datasets.catalogue import DATASET_NAMES, Dataset, load_dataset
from regretlab.datasets.files import DatasetError

__all__ = ["DATASET_NAMES", "Dataset", "DatasetError", "load_dataset"]
