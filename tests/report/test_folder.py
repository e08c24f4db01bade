import shutil
from pathlib import Path

import pytest

from regretcheck.errors import InputError
from regretcheck.report import folder
from regretcheck.report.folder import MANIFEST, Folder

SAMPLE = Path(__file__).parents[1] / "samples" / "report-folder-1"


def contents(path):
    files = (file for file in path.rglob("*") if file.is_file() and file.name != MANIFEST)
    return {file.relative_to(path).as_posix(): file.read_bytes() for file in files}


def test_a_stored_report_is_replaced_and_other_files_stay(tmp_path):
    shutil.copytree(SAMPLE, tmp_path, dirs_exist_ok=True)
    (tmp_path / "claims/mine.txt").write_bytes(b"mine")
    Folder(tmp_path).publish({"index.html": b"new"})
    assert contents(tmp_path) == {"index.html": b"new", "claims/mine.txt": b"mine"}


@pytest.mark.parametrize("name", ["claims/old.html", "results.json", "figures"])
def test_an_edited_or_foreign_file_stops_the_whole_write(tmp_path, name):
    shutil.copytree(SAMPLE, tmp_path, dirs_exist_ok=True)
    (tmp_path / name).write_bytes(b"mine")
    before = contents(tmp_path)
    with pytest.raises(InputError, match=f"{name} .*choose another --out"):
        Folder(tmp_path).publish(
            dict.fromkeys(["index.html", "claims/old.html", "results.json", "figures/a"], b"")
        )
    assert contents(tmp_path) == before


def test_an_edited_file_that_is_no_longer_needed_stays(tmp_path):
    shutil.copytree(SAMPLE, tmp_path, dirs_exist_ok=True)
    (tmp_path / "claims/old.html").write_bytes(b"mine")
    Folder(tmp_path).publish({"index.html": b"new"})
    assert contents(tmp_path)["claims/old.html"] == b"mine"


def test_nothing_is_written_or_deleted_through_a_link(tmp_path):
    out = shutil.copytree(SAMPLE, tmp_path / "out")
    (out / "claims").rename(tmp_path / "elsewhere")
    (out / "claims").symlink_to(tmp_path / "elsewhere")
    with pytest.raises(InputError, match="in the report's way"):
        Folder(out).publish({"claims/new.html": b""})
    Folder(out).publish({"index.html": b""})
    assert list(contents(tmp_path / "elsewhere")) == ["old.html"]


def test_an_interrupted_write_can_be_repeated(tmp_path, monkeypatch):
    shutil.copytree(SAMPLE, tmp_path, dirs_exist_ok=True)
    files, replacing = {"index.html": b"new", "claims/old.html": b"newer"}, folder.replacing

    def full_disk(path):
        if path.name == "old.html":
            raise OSError("no space left")
        return replacing(path)

    with monkeypatch.context() as patch:
        patch.setattr(folder, "replacing", full_disk)
        with pytest.raises(OSError, match="no space"):
            Folder(tmp_path).publish(files)
    Folder(tmp_path).publish(files)
    assert contents(tmp_path) == files


@pytest.mark.parametrize(
    "stored", [b"", b"\xff", b"[]", b'{"format": 2, "files": []}', b'{"format": 1, "files": [1]}']
)
def test_a_damaged_or_newer_manifest_is_refused(tmp_path, stored):
    (tmp_path / MANIFEST).write_bytes(stored)
    with pytest.raises(InputError, match="damaged or from a newer version"):
        Folder(tmp_path)


def test_a_file_is_no_folder(tmp_path):
    (tmp_path / "out").write_bytes(b"mine")
    with pytest.raises(InputError, match="as the output folder"):
        Folder(tmp_path / "out")
