"""Where each data set's files are published, with their checksums."""

from regretlab.datasets.files import Download

_MNIST = "https://ossci-datasets.s3.amazonaws.com/mnist"
_UCI = "https://archive.ics.uci.edu/ml/machine-learning-databases"

DOWNLOADS = {
    download.name: download
    for download in (
        *(
            Download(f"{name}.gz", f"{_MNIST}/{name}.gz", f"md5:{md5}", (name,))
            for name, md5 in (
                ("train-images-idx3-ubyte", "f68b3c2dcbeaaa9fbdd348bbdeb94873"),
                ("train-labels-idx1-ubyte", "d53e105ee54ea40749a09fcbcd1e9432"),
                ("t10k-images-idx3-ubyte", "9fb629c4189551a2d022fa330f9573f3"),
                ("t10k-labels-idx1-ubyte", "ec29112dd5afa0611ce80d1b7f02629c"),
            )
        ),
        Download(
            "cifar-10-binary.tar.gz",
            "https://www.cs.toronto.edu/~kriz/cifar-10-binary.tar.gz",
            "md5:c32a1d4ab5d03f1284b67883e8d87530",
        ),
        Download(
            "shuttle.trn.Z",
            f"{_UCI}/statlog/shuttle/shuttle.trn.Z",
            "sha256:ffd2cbf221d4982ccc77c674621c23291447f3fd9484c00d8078858965e0e7ed",
            ("shuttle.trn",),
        ),
        Download(
            "shuttle.tst",
            f"{_UCI}/statlog/shuttle/shuttle.tst",
            "sha256:f776934a628d9b94c482cb058a76ddaa63823e0f74aec065813c9dff3b89d661",
        ),
        Download(
            "magic04.data",
            f"{_UCI}/magic/magic04.data",
            "sha256:e9314b7ebd4b4b59a3b3d65f7316663963777b16a46786877651dbbaa640b36a",
        ),
        Download(
            "agaricus-lepiota.data",
            f"{_UCI}/mushroom/agaricus-lepiota.data",
            "sha256:e65d082030501a3ebcbcd7c9f7c71aa9d28fdfff463bf4cf4716a3fe13ac360e",
        ),
        # scikit-learn's copy of the UCI file, whose checksum scikit-learn publishes.
        Download(
            "covtype.data.gz",
            "https://ndownloader.figshare.com/files/5976039",
            "sha256:614360d0257557dd1792834a85a1cdebfadc3c4f30b011d56afee7ffb5b15771",
            ("covtype.data",),
        ),
    )
}
