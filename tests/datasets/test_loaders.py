import gzip
import hashlib
import io
import os
import struct
import tarfile
import threading
from dataclasses import replace
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from regretlab.datasets import DatasetError, formats, load_dataset
from regretlab.datasets.sources import DOWNLOADS

REAL_DATA = os.environ.get("REGRETLAB_DATA")
PIXELS = np.random.default_rng(0).integers(0, 256, (3, 3072), dtype=np.uint8)
SHUTTLE = b"50 21 77 0 28 0 27 48 22 2\n55 0 92 0 0 26 36 92 -56 7\n"
MAGIC = b"1,2,3,4,5,6,7,8,9,-0.5,g\n2,2,3,4,5,6,7,8,9,10,h\n"


def idx_file(array):
    return struct.pack(f">2xBB{array.ndim}I", 8, array.ndim, *array.shape) + array.astype(np.uint8).tobytes()


def cifar_batch(labels):
    return np.column_stack([labels, PIXELS]).astype(np.uint8).tobytes()


def unix_compress(data):
    """Literal 9-bit codes only, which is valid LZW for fewer than 256 bytes."""
    bits = sum(byte << 9 * place for place, byte in enumerate(data))
    return b"\x1f\x9d\x90" + bits.to_bytes((9 * len(data) + 7) // 8, "little")


def cifar_archive():
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        for label, name in enumerate(["test_batch", *(f"data_batch_{n}" for n in range(1, 6))]):
            member = tarfile.TarInfo(f"cifar-10-batches-bin/{name}.bin")
            member.size = 3 * 3073
            archive.addfile(member, io.BytesIO(cifar_batch([label] * 3)))
    return packed.getvalue()


FILES = {
    "mnist/train-images-idx3-ubyte.gz": gzip.compress(idx_file(PIXELS[:, :784].reshape(3, 28, 28))),
    "mnist/train-labels-idx1-ubyte.gz": gzip.compress(idx_file(np.array([5, 0, 9]))),
    "mnist/t10k-images-idx3-ubyte": idx_file(PIXELS[:1, :784].reshape(1, 28, 28)),
    "mnist/t10k-labels-idx1-ubyte": idx_file(np.array([7])),
    "cifar10/data_batch_1.bin": cifar_batch([6, 9, 0]),
    "cifar10/cifar-10-batches-bin/test_batch.bin": cifar_batch([3, 8, 8]),
    "shuttle/shuttle.trn": SHUTTLE,
    "shuttle/shuttle.tst": SHUTTLE,
    "magic/magic04.data": MAGIC,
    "mushroom/agaricus-lepiota.data": b"p,x" + b",s" * 21 + b"\ne,?" + b",s" * 21 + b"\n",
    "covertype/covtype.data.gz": gzip.compress(b"-156," + b"0," * 53 + b"5\n"),
}


def write(root, files):
    for name, data in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(data)
    return root


@pytest.fixture(autouse=True)
def offline(monkeypatch):
    monkeypatch.setenv("REGRETLAB_OFFLINE", "1")


@pytest.fixture
def root(tmp_path):
    return write(tmp_path / "data", FILES)


@pytest.fixture
def server(tmp_path, monkeypatch):
    """A local mirror, the only address that these tests let the loaders reach."""
    served = tmp_path / "mirror"
    served.mkdir()
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=served))
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    monkeypatch.setenv("REGRETLAB_MIRROR", f"http://127.0.0.1:{server.server_port}/")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("REGRETLAB_OFFLINE")

    def publish(path, data):
        write(served, {path: data})
        name = path.split("/")[1]
        checksum = f"sha256:{hashlib.sha256(data).hexdigest()}"
        monkeypatch.setitem(DOWNLOADS, name, replace(DOWNLOADS[name], checksum=checksum))

    def close():
        server.shutdown()
        server.server_close()

    server.publish, server.close, server.folder = publish, close, served
    yield server
    close()


def test_digits_need_no_files(tmp_path):
    digits = load_dataset("digits", tmp_path)
    assert digits.features.shape == (1797, 64)
    assert digits.description == "digits, all 1,797 rows"


@pytest.mark.parametrize(
    ("name", "first_row", "labels"),
    [
        ("mnist", PIXELS[0, :784], [5, 0, 9, 7]),
        ("cifar10", PIXELS[0], [6, 9, 0, 3, 8, 8]),
        ("shuttle", [50, 21, 77, 0, 28, 0, 27, 48, 22], [1, 6, 1, 6]),
        ("magic", [1, 2, 3, 4, 5, 6, 7, 8, 9, -0.5], [0, 1]),
        ("mushroom", [0, 1] + [1] * 21, [1, 0]),
        ("covertype", [-156] + [0] * 53, [4]),
    ],
)
def test_original_formats(root, name, first_row, labels):
    data = load_dataset(name, root)
    assert data.features.dtype.kind == "f"
    assert data.features[0].tolist() == list(first_row)
    assert data.labels.tolist() == labels
    assert len(data.features) == len(labels)
    assert not data.whole
    assert f"a subset of {len(labels)} of" in data.description


def test_parts_codes_and_the_environment(root, monkeypatch):
    monkeypatch.setenv("REGRETLAB_DATA", str(root))
    assert load_dataset("mnist", part="test").description == "mnist (test), a subset of 1 of 10,000 rows"
    assert load_dataset("mushroom", one_hot=False).features.tolist() == [[1] + [0] * 21, [0] * 22]
    with pytest.raises(DatasetError, match="magic has no part 'test'"):
        load_dataset("magic", part="test")
    with pytest.raises(DatasetError, match="choose from digits, mnist"):
        load_dataset("iris")


@pytest.mark.parametrize(
    ("path", "data", "cause"),
    [
        ("magic/magic04.data", b"", "empty"),
        ("magic/magic04.data", MAGIC.replace(b"h", b"hadron"), "label of row 2"),
        ("magic/magic04.data", MAGIC.replace(b"10", b"nan"), "row 2 has a value that is not finite"),
        ("mnist/t10k-labels-idx1-ubyte", idx_file(np.array([7, 1])), "2 labels for 1 images"),
        ("mnist/t10k-labels-idx1-ubyte", b"\0\0\x08\x01\xff\xff\xff\xff\x07", "claims 4,294,967,295 rows"),
        ("mnist/t10k-images-idx3-ubyte", b"\0\0\x08\x03" + b"\xff" * 12, "a row may have"),
        ("cifar10/data_batch_1.bin", cifar_batch([1, 2, 3])[:-1], "whole number"),
        ("cifar10/data_batch_1.bin", cifar_batch([1, 2, 10]), "label of row 3 is 10"),
    ],
    ids=range(8),
)
def test_damage_is_named(root, path, data, cause):
    with pytest.raises(DatasetError, match=f"{path.split('/')[1]} cannot be read: .*{cause}"):
        load_dataset(path.split("/")[0], write(root, {path: data}))


def test_unpacked_size_is_limited(root, monkeypatch):
    monkeypatch.setattr(formats, "MAX_BYTES", 100)
    with pytest.raises(DatasetError, match="more than 100 bytes"):
        load_dataset("covertype", root)


@pytest.mark.parametrize("path", FILES)
def test_any_damage_gives_data_or_a_clear_error(root, path):
    @settings(max_examples=40)
    @given(
        st.integers(0, 40) | st.integers(0, len(FILES[path])),
        st.binary(max_size=4),
        st.integers(0, 4) | st.just(10**6),
    )
    def check(place, inserted, removed):
        write(root, {path: FILES[path][:place] + inserted + FILES[path][place + removed :]})
        try:
            data = load_dataset(path.split("/")[0], root)
        except DatasetError as error:
            assert "cannot be read" in str(error)  # noqa: PT017
        else:
            assert np.isfinite(data.features).all()
            assert set(data.labels) <= set(range(len(data.classes)))

    check()


def test_a_missing_file_is_fetched_once(server, tmp_path):
    server.publish("magic/magic04.data", MAGIC)
    assert load_dataset("magic", tmp_path).labels.tolist() == [0, 1]
    server.close()
    assert load_dataset("magic", tmp_path).labels.tolist() == [0, 1]


def test_published_archives_are_read(server, tmp_path):
    server.publish("shuttle/shuttle.trn.Z", unix_compress(SHUTTLE))
    server.publish("cifar10/cifar-10-binary.tar.gz", cifar_archive())
    assert load_dataset("shuttle", tmp_path, part="train").features[1, -1] == -56
    assert load_dataset("cifar10", tmp_path).labels[::3].tolist() == [1, 2, 3, 4, 5, 0]


def test_only_the_published_z_file_is_unpacked(tmp_path):
    with pytest.raises(DatasetError, match="checksum"):
        load_dataset("shuttle", write(tmp_path, {"shuttle/shuttle.trn.Z": unix_compress(SHUTTLE)}))


def test_a_wrong_checksum_leaves_no_file(server, tmp_path):
    write(server.folder, {"magic/magic04.data": MAGIC})
    with pytest.raises(DatasetError, match="does not match"):
        load_dataset("magic", tmp_path)
    assert not list((tmp_path / "magic").iterdir())


@pytest.mark.parametrize("fault", ["404", "closed", "forbidden"])
def test_without_a_download_the_message_says_which_file_to_put_where(server, tmp_path, monkeypatch, fault):
    if fault == "closed":
        server.close()
    if fault == "forbidden":
        server.publish("magic/magic04.data", MAGIC)
        monkeypatch.setenv("REGRETLAB_OFFLINE", "1")
    with pytest.raises(DatasetError) as raised:
        load_dataset("magic", tmp_path)
    assert f"{tmp_path / 'magic' / 'magic04.data'} is missing" in str(raised.value)
    assert f"Get http://127.0.0.1:{server.server_port}/magic/magic04.data" in str(raised.value)


@pytest.mark.skipif(not REAL_DATA, reason="$REGRETLAB_DATA names no folder of real data")
@pytest.mark.parametrize(
    ("name", "part", "width", "counts"),
    [
        ("mnist", "train", 784, [5923, 6742, 5958, 6131, 5842, 5421, 5918, 6265, 5851, 5949]),
        ("mnist", "test", 784, [980, 1135, 1032, 1010, 982, 892, 958, 1028, 974, 1009]),
        ("shuttle", "train", 9, [34108, 37, 132, 6748, 2458, 6, 11]),
        ("shuttle", "test", 9, [11478, 13, 39, 2155, 809, 4, 2]),
        ("magic", "all", 10, [12332, 6688]),
        ("mushroom", "all", 117, [4208, 3916]),
    ],
)
def test_published_class_counts(name, part, width, counts):
    data = load_dataset(name, REAL_DATA, part=part)
    assert data.whole
    assert data.features.shape[1] == width
    assert np.bincount(data.labels).tolist() == counts
