"""Building, updating and searching an index."""

import json
import os
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from PIL import Image

import lbpkit
from helpers import run_cli
from lbpkit import Index, descriptors
from test_extract import Mean, read


def counts(index):
    changes = index.changes
    return changes.added, changes.updated, changes.removed, changes.unchanged


def test_a_query_is_described_as_the_collection_was(textures, tmp_path):
    chosen = descriptors.RLBP(scale=5, threshold=9, cells=(2, 2))
    Index.build(textures, tmp_path / "i.lbpk", descriptor=chosen).close()
    path = textures / "wood" / "2.png"
    with Index.open(tmp_path / "i.lbpk") as index, Image.open(path) as image:
        assert (index.descriptor, len(index)) == (chosen, 24)
        hits = index.search(path, k=4)
        assert hits[0][1:] == ("wood/2.png", "wood", 0)
        assert hits == index.search(image, k=4) == index.search(read(path), k=4)
        assert len(index.search(path, k=10**9)) == 24


def test_a_second_run_takes_in_only_what_changed(textures, tmp_path, monkeypatch):
    path = tmp_path / "i.lbpk"
    first = {name: number for number, name, _ in Index.build(textures, path).entries()}
    with monkeypatch.context() as patch:
        patch.delattr(Image, "open")
        assert counts(Index.build(textures, path)) == (0, 0, 0, 24)
    shutil.copy(textures / "sand" / "3.png", textures / "wood" / "0.png")
    (textures / "sand" / "1.png").rename(textures / "sand" / "9.png")
    index = Index.build(textures, path)
    assert counts(index) == (1, 1, 1, 22)
    assert [hit.name for hit in index.search(textures / "wood" / "0.png", k=2)] == [
        "sand/3.png",
        "wood/0.png",
    ]
    assert all(number > 23 or first[name] == number for number, name, _ in index.entries())


def test_a_half_mounted_disk_drops_nothing(textures, tmp_path):
    path = tmp_path / "i.lbpk"
    assert run_cli("index", textures, "-o", path).returncode == 0
    before = path.read_bytes()
    shutil.rmtree(textures / "wood")
    refused = run_cli("index", textures, "-o", path)
    assert (refused.returncode, path.read_bytes()) == (2, before)
    assert "--allow-delete" in refused.stderr
    assert "4 removed" in run_cli("index", textures, "-o", path, "--allow-delete").stdout


def test_index_and_folder_move_together(textures, tmp_path):
    (tmp_path / "old").mkdir()
    folder = textures.rename(tmp_path / "old" / "textures")
    Index.build(folder, tmp_path / "old" / "i.lbpk").close()
    new = (tmp_path / "old").rename(tmp_path / "new")
    assert Index.open(new / "i.lbpk").picture("wood/0.png").shape == (64, 64)
    assert counts(Index.build(new / "textures", new / "i.lbpk")) == (0, 0, 0, 24)


def test_another_descriptor_is_refused(textures, tmp_path):
    path = tmp_path / "i.lbpk"
    run_cli("index", textures, "-o", path, "-d", "rlbp", "--threshold", 3)
    assert "0 added" in run_cli("index", textures, "-o", path).stdout
    for options in (["-d", "lbp"], ["--threshold", 4]):
        assert "rebuild" in run_cli("index", textures, "-o", path, *options).stderr
    assert "rlbp (threshold=3)" in run_cli("info", path).stdout


def test_an_index_of_ones_own_descriptor(textures, tmp_path):
    path, query = tmp_path / "i.lbpk", textures / "wood" / "1.png"
    Index.build(textures, path, descriptor=Mean(gain=2)).close()
    assert Index.open(path, descriptor=Mean(gain=2)).search(query)[0].name == "wood/1.png"
    with pytest.raises(ValueError, match="descriptor="):
        Index.open(path).search(query)
    with pytest.raises(ValueError, match="rebuild"):
        Index.open(path, descriptor=Mean(gain=3))


def test_add_replaces_by_name_and_ids_are_never_reused(textures, tmp_path):
    index = Index.build(textures)
    assert index.add(textures / "wood" / "0.png").tolist() == [24]
    assert index.entries()[-1] == (24, "wood/0.png", "wood")
    index.remove(["wood/0.png", 3])
    assert index.add(read(textures / "wood" / "0.png"), names=["new"], labels=[7]).tolist() == [25]
    with pytest.raises(KeyError, match="gone"):
        index.remove(["new", "gone"])
    index.save(tmp_path / "i.lbpk")
    assert len(index) == 23
    assert Index.open(tmp_path / "i.lbpk").search(textures / "wood" / "0.png")[0] == (
        25,
        "new",
        7,
        0,
    )


def test_an_open_index_sees_other_writers_and_serves_threads(tmp_path):
    Index.from_vectors(np.eye(4)[:2]).save(tmp_path / "i.lbpk")
    reader, writer = Index.open(tmp_path / "i.lbpk"), Index.open(tmp_path / "i.lbpk")
    assert len(reader.search([0, 0, 1, 0])) == 2
    writer.add(np.eye(4)[2:])
    with ThreadPoolExecutor(4) as pool:
        assert [hits[0].id for hits in pool.map(reader.search, np.eye(4))] == [0, 1, 2, 3]


def test_a_bad_file_is_reported_and_the_rest_are_indexed(textures, tmp_path):
    (textures / "bad.png").write_bytes(b"no")
    result = run_cli("index", textures, "-o", tmp_path / "i.lbpk")
    assert (result.returncode, len(Index.open(tmp_path / "i.lbpk"))) == (1, 24)
    assert "bad.png" in result.stderr
    with pytest.raises(lbpkit.ImageError, match=r"bad\.png"):
        Index.build(textures)


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's file names")
def test_names_and_labels_stay_text(textures, tmp_path):
    label = "'); DROP TABLE images;--<script>$\\x$\x1b[2J"
    query = textures / label / os.fsdecode(b"<img src=x>caf\xe9.png")
    (textures / "wood").rename(textures / label)
    (textures / label / "0.png").rename(query)
    path, page = tmp_path / "i.lbpk", tmp_path / "report.html"
    run_cli("index", textures, "-o", path)
    hit = json.loads(run_cli("search", path, query, "--json").stdout)[0]
    assert (hit["label"], textures / hit["name"]) == (label, query)
    shown = run_cli("search", path, query, "--plot", tmp_path / "hits.png").stdout
    shown += run_cli("evaluate", path, "--by-class", "--report", page).stdout
    assert "\x1b" not in shown
    assert "DROP TABLE" in shown
    assert read(tmp_path / "hits.png").std() > 10
    assert "&lt;script&gt;" in page.read_text()
    assert "<script" not in page.read_text()
    assert "<img src=x" not in page.read_text()


def test_show(textures, tmp_path):
    image = textures / "wood" / "0.png"
    assert run_cli("show", image, "-o", tmp_path / "p.png").returncode == 0
    assert read(tmp_path / "p.png").std() > 10
    assert "overwrite" in run_cli("show", image, "-o", image).stderr


@pytest.mark.parametrize("descriptor", ["co-rlbp", "texture", "color-lbp-var", "htd"])
def test_a_vector_in_any_shape_is_not_taken_for_an_image(textures, descriptor):
    index, path = Index.build(textures, descriptor=descriptor), textures / "sand" / "1.png"
    assert index.search(lbpkit.extract(path, descriptor)) == index.search(path)
    if descriptor == "co-rlbp":
        assert index.search(lbpkit.co_rlbp(read(path))) == index.search(path)
        corner = read(path)[:31, :31] / 255  # as many pixels as a vector has values
        assert index.search(corner) == index.search(lbpkit.extract(corner)[0])
    if descriptor != "htd":
        with pytest.raises(ValueError, match="search_vectors"):
            index.search(index.vectors()[:9])


def test_an_index_of_vectors_takes_one_row_as_a_query():
    index = Index.from_vectors(np.eye(4) * 3, metric="l1")
    assert index.search(np.eye(4)[2:3])[0].id == 2
    with pytest.raises(ValueError, match="search_vectors"):
        index.search(np.eye(4))


def test_the_advice_for_12_bit_files_can_be_followed(textures, tmp_path):
    (tmp_path / "deep").mkdir()
    Image.fromarray(read(textures / "wood" / "0.png") * np.uint16(16)).save(tmp_path / "deep/a.png")
    command = ["index", tmp_path / "deep", "-o", tmp_path / "i.lbpk"]
    assert "--data-range LOW HIGH" in run_cli(*command).stderr
    assert "holds 1 image" in run_cli(*command, "--data-range", "0", "4095").stdout
    assert "rebuild" in run_cli(*command, "--data-range", "0", "8191").stderr


@pytest.mark.parametrize(
    ("mistake", "cure"),
    [
        (lambda folder: Index(folder / "i.lbpk"), "Index.open"),
        (lambda folder: Index.build([folder]), "one folder"),
        (lambda folder: Index.build(folder, labels=["a"] * 24), "mapping"),
    ],
)
def test_a_mistaken_call_names_the_cure(textures, mistake, cure):
    with pytest.raises(TypeError, match=cure):
        mistake(textures)
