"""Nothing is lost: kills, a full disk, damage, and files of other kinds and ages."""

import contextlib
import shutil
import sqlite3
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from PIL import Image

import lbpkit
from helpers import SEEDS, run_cli
from lbpkit import Index, _synthetic
from lbpkit.retrieval import IndexFileError

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")

# Commits each image by itself, so that a kill is likely to land inside a transaction.
BUILD = """
import sys, lbpkit.retrieval.syncing
lbpkit.retrieval.syncing._COMMIT_SECONDS = 0
lbpkit.Index.build(sys.argv[1], sys.argv[2], descriptor="co-rlbp")
"""


@pytest.fixture
def many(tmp_path, rng):
    (tmp_path / "many").mkdir()
    for number, pixels in enumerate(rng.integers(100, 130, (600, 16, 16), np.uint8)):
        Image.fromarray(pixels).save(tmp_path / "many" / f"{number:03}.bmp")
    return tmp_path / "many"


def held_count(path, expected):
    vectors = Index.open(path).vectors()
    np.testing.assert_array_equal(vectors, expected[: len(vectors)])
    return len(vectors)


def test_a_build_can_be_searched_killed_and_resumed(many, tmp_path, rng):
    path, expected, held = tmp_path / "i.lbpk", lbpkit.extract(many), 0
    for _ in range(6):
        with subprocess.Popen([sys.executable, "-c", BUILD, many, path]) as build:
            while build.poll() is None and (not path.exists() or len(Index.open(path)) == held):
                time.sleep(0.002)
            assert Index.open(path).search(many / "000.bmp")[0].name == "000.bmp"
            seen = len(Index.open(path))
            time.sleep(rng.random() / 100)
            build.kill()
        held = held_count(path, expected)
        assert held >= seen
    assert Index.build(many, path).changes.added == 600 - held
    assert held_count(path, expected) == 600


@linux_only
def test_a_full_disk(many, tmp_path):
    path, expected = tmp_path / "i.lbpk", lbpkit.extract(many)
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (10**6, 10**6))"
    failed = subprocess.run([sys.executable, "-c", limit + BUILD, many, path], capture_output=True)
    assert b"what was committed before is kept" in failed.stderr
    assert 0 < held_count(path, expected) < 600
    assert run_cli("index", many, "-o", path).returncode == 0
    assert held_count(path, expected) == 600


@linux_only
def test_opening_a_file_again_keeps_a_writer_s_lock(tmp_path):
    """POSIX drops a process's locks on a file when any of its handles on that file is closed."""
    path = tmp_path / "i.lbpk"
    Index.from_vectors([1]).save(path)
    rival = (
        "import sqlite3, sys; sqlite3.connect(sys.argv[1], timeout=0).execute('BEGIN IMMEDIATE')"
    )
    with Index.open(path) as writer, writer._store.transaction(write=True):
        Index.open(path).close()
        attempt = subprocess.run([sys.executable, "-c", rival, path], capture_output=True)
    assert b"locked" in attempt.stderr


def killed_while_writing(path):
    """Leaves an index of three vectors half changed, beside the journal that undoes the change."""
    Index.from_vectors(np.eye(3), names=list("abc")).save(path)
    writer = """
import os, sys, numpy, lbpkit
from lbpkit.retrieval.entries import given_entries
store = lbpkit.Index.open(sys.argv[1])._store
store._connection.execute("PRAGMA cache_size = 1")
with store.transaction(write=True):
    store.add(numpy.ones((9000, 3), "f4"), given_entries(9000, None, None))
    os._exit(0)
"""
    subprocess.check_call([sys.executable, "-c", writer, path])
    assert Path(f"{path}-journal").exists()


def test_a_commit_cut_short_after_the_header_is_undone(tmp_path):
    path = tmp_path / "i.lbpk"
    killed_while_writing(path)
    with path.open("r+b") as file:
        file.seek(28)  # the count of pages, which now runs past the end of the file
        file.write((10_000).to_bytes(4, "big"))
    assert Index.open(path).vectors().tolist() == np.eye(3).tolist()


def test_a_deleted_index_s_journal_does_not_spoil_the_next(tmp_path):
    path = tmp_path / "i.lbpk"
    killed_while_writing(path)
    path.unlink()
    Index.from_vectors(np.eye(5)).save(path)
    assert Index.open(path).entries() == [(i, str(i), None) for i in range(5)]


def changed(path, statement):
    with contextlib.closing(sqlite3.connect(path, isolation_level=None)) as database:
        database.execute(statement)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda path: path.write_text("my thesis"), "not an lbpkit index"),
        (lambda path: changed(path, "PRAGMA application_id = 7"), "not an lbpkit index"),
        (lambda path: changed(path, "PRAGMA user_version = 2"), "newer lbpkit"),
        (lambda path: changed(path, "CREATE VIEW more AS SELECT 1"), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:40_000]), "damaged"),
    ],
)
def test_another_file_is_refused_and_left_alone(textures, tmp_path, spoil, cause):
    path = tmp_path / "i.lbpk"
    Index.build(textures, path).close()
    spoil(path)
    before = path.read_bytes()
    for attempt in (
        Index.open,
        Index.from_vectors([1]).save,
        lambda _: Index.build(textures, path),
    ):
        with pytest.raises(IndexFileError, match=cause):
            attempt(path)
    assert cause in run_cli("search", path, textures / "wood" / "0.png").stderr
    assert path.read_bytes() == before


def contents(path):
    with Index.open(path) as index:
        vectors = index.vectors()
        return index.entries(), vectors.tolist(), index.search(vectors[3], prune=True)


@pytest.fixture(scope="module")
def intact(tmp_path_factory):
    path = tmp_path_factory.mktemp("index") / "i.lbpk"
    vectors = np.random.default_rng(0).dirichlet(np.ones(30), 300)
    Index.from_vectors(vectors, names=map(hex, range(300)), labels=list("abc" * 100)).save(path)
    return path


@given(SEEDS)
def test_damage_is_reported_or_changes_nothing(intact, rng):
    content = np.fromfile(intact, np.uint8)
    for _ in range(rng.integers(1, 4)):
        in_header = rng.integers(len(content) >> 14) * 16384 + rng.integers(120)
        start = rng.choice([in_header, rng.choice(np.flatnonzero(content))])
        spoilt = content[start : start + rng.choice([1, 1, 8, 4096])]
        spoilt[:] = rng.integers(0, rng.choice([1, 256]), len(spoilt))
    damaged = intact.with_name("damaged.lbpk")
    content.tofile(damaged)
    with contextlib.suppress(IndexFileError):
        assert contents(damaged) == contents(intact)
    assert damaged.read_bytes() == content.tobytes()


def test_a_stored_index_of_format_1_opens_whole(tmp_path):
    """The file holds co-rlbp with threshold 7, of sample 0 of each synthetic texture at 48×48."""
    path = shutil.copy(Path(__file__).with_name("format-1.lbpk"), tmp_path)
    index, kinds = Index.open(path), list(_synthetic.PATTERNS)
    assert index.entries() == [(i, f"{kind}/é.png", kind) for i, kind in enumerate(kinds)]
    for kind in kinds:
        hit = index.search(_synthetic.texture(kind, 48, 0))[0]
        assert (hit.label, hit.distance) == (kind, pytest.approx(0, abs=1e-3))
    assert index.add(np.zeros((9, 9), np.uint8)).tolist() == [6]
