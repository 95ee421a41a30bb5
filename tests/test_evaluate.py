"""The measures, pruning, labels, and the papers' figures."""

import json
import shutil

import numpy as np
import pytest

from helpers import run_cli
from lbpkit import Index, descriptors, evaluate, find_images
from lbpkit.files.labels import read_labels
from lbpkit.retrieval import composite_images


def on_a_line(places, labels):
    return Index.from_vectors(np.c_[places], labels=list(labels), metric="l1")


def test_one_ranking_worked_on_paper():
    # The relevant images are at ranks 1, 3 and 8. NG is 3, so K is 6 and rank 8 counts as 7.5.
    result = evaluate(
        on_a_line(range(1, 9), "ababbbba"), queries=on_a_line([0], "a"), at=(1, 2, 4, 10)
    )
    assert result.arr == pytest.approx(2 / 3)
    assert result.anmrr == pytest.approx(((1 + 3 + 7.5) / 3 - 2) / (7.5 - 2))
    assert result.map == pytest.approx((1 + 2 / 3 + 3 / 8) / 3)
    assert result.precision == pytest.approx({1: 1, 2: 1 / 2, 4: 2 / 4, 10: 3 / 10})
    assert result.recall == pytest.approx({1: 1 / 3, 2: 1 / 3, 4: 2 / 3, 10: 1})


def test_the_query_is_left_out_unless_asked():
    # Each image's classmate is at rank 2, 3, 3 and 2 among the others.
    index = on_a_line([0, 10, 19, 27, 500], "ababc")
    result = evaluate(index, at=(2,))
    assert (result.queries, result.skipped, result.arr) == (4, 1, 0)
    assert result.precision == {2: 0.25}
    assert result.map == pytest.approx((1 / 2 + 1 / 3) / 2)
    assert result.anmrr == pytest.approx((1 / 1.5 + 1) / 2)  # K is 2, and rank 3 counts as 2.5
    counted = evaluate(index, include_query=True)
    assert {label: one.arr for label, one in counted.by_class.items()} == {
        "a": 0.5,
        "b": 0.5,
        "c": 1,
    }


def test_pruning_worked_on_paper():
    # The means are 1, 10 and 20. From 4 they are 3, 6 and 16 away, and the bar is at 9.5.
    index = on_a_line([0, 2, 9, 11, 4, 36], "aabbcc")
    hits = index.search([4], prune=True)
    assert [hit.id for hit in hits] == [1, 0, 2, 3]
    assert hits.searched == pytest.approx(4 / 6)
    result = evaluate(index, queries=on_a_line([4], "c"), prune=True)
    assert (result.arr, result.anmrr, result.searched) == pytest.approx((0, 1, 4 / 6))


def test_pruning_measures_from_the_mean_to_the_query():
    vectors = [[0.5, 0.5], [0.999999, 0.000001]]
    index = Index.from_vectors(vectors, labels=["even", "peaked"], metric="kl")
    assert index.search([0.9, 0.1])[0].label == "even"
    assert [hit.label for hit in index.search([0.9, 0.1], prune=True)] == ["peaked"]


def test_nothing_to_evaluate():
    with pytest.raises(ValueError, match="needs a label"):
        evaluate(Index.from_vectors(np.eye(3)))
    with pytest.raises(ValueError, match="categories"):
        Index.from_vectors(np.eye(3)).search([1, 0, 0], prune=True)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("x/a.png,oak\nx/b é.png,Forêt\n", "utf-8"),
        ("name,label\r\nx/a.png,oak\r\nx/b é.png,Forêt\r\n,\r\n", "utf-8-sig"),
        ("sep=;\nLabel;File;Size\noak;x\\a.png;1,5\nForêt ;x\\b é.png;2\n", "utf-8"),
        ("file\tclass\r\na.png\toak\r\nb é.png\tForêt", "utf-16"),
        ('"/data/x/a.png", "oak"\r"x/b e\u0301.png", "Fore\u0302t"\r', "utf-8"),
    ],
)
def test_labels_as_spreadsheets_save_them(tmp_path, text, encoding):
    (tmp_path / "labels.csv").write_bytes(text.encode(encoding))
    labels = read_labels(tmp_path / "labels.csv", ["x/a.png", "x/b é.png"])
    assert labels == {"x/a.png": "oak", "x/b é.png": "Forêt"}


def test_unseen_spaces_do_not_split_a_class(tmp_path):
    (tmp_path / "labels.csv").write_text("a.png,red\xa0oak\nb.png,red  oak ", "utf-8")
    assert set(read_labels(tmp_path / "labels.csv", ["a.png", "b.png"]).values()) == {"red oak"}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("a.png,Forêt\nb.png,oak".encode("cp1252"), "CSV UTF-8"),
        (b"a.png,oak", "no row for b.png"),
        (b"a.png,oak\nb.png,ash\na.png,elm", "line 3"),
        (b"a.png,oak,1\nb.png,ash,2", "which column"),
        (b"", "no row"),
    ],
)
def test_ambiguous_labels(tmp_path, content, cause):
    (tmp_path / "labels.csv").write_bytes(content)
    with pytest.raises(ValueError, match=cause):
        read_labels(tmp_path / "labels.csv", ["a.png", "b.png"])


def test_the_command(textures, tmp_path):
    def figures(*arguments):
        return json.loads(run_cli("evaluate", *arguments, "--json").stdout)

    expected = evaluate(Index.build(textures, tmp_path / "i.lbpk", descriptor="rlbp"))
    one = figures(tmp_path / "i.lbpk")
    assert (one["arr"], one["anmrr"]) == (expected.arr, expected.anmrr)
    assert one["precision"]["10"] == expected.precision[10]
    assert figures(textures, "-d", "rlbp", "-d", "htd")[0] == one
    assert len(figures(textures, "--tiles", 32)["by_class"]) == 6
    assert figures(textures / "wood", "--tiles", 32)["by_class"]["0.png"]["queries"] == 4
    shutil.copytree(textures / "wood", tmp_path / "probes" / "wood")
    assert figures(textures, "--queries", tmp_path / "probes")["queries"] == 4
    rows = [f"{path},{path[-5]}" for path in find_images(textures)]
    (tmp_path / "labels.csv").write_text("\n".join(rows))
    assert set(figures(textures, "--labels", tmp_path / "labels.csv")["by_class"]) == set("0123")


def test_composites_share_their_class_sources():
    sources = [np.full((60, 60), level, np.uint8) for level in range(12)]
    images, labels = composite_images(sources, classes=3, per_class=5, side=40)
    levels = {
        (label, frozenset(image.ravel().tolist()))
        for image, label in zip(images, labels, strict=True)
    }
    assert images.shape == (15, 40, 40)
    assert len(levels) == 3
    assert sorted(level for _, four in levels for level in four) == list(range(12))


def test_htd_finds_a_gratings_channel():
    wave = 128 + 100 * np.sin(np.pi * 0.375 * np.arange(64))
    for pixels, channel in ((np.tile(wave, (64, 1)), "1_0"), (np.tile(wave, (64, 1)).T, "1_90")):
        values = dict(
            zip(descriptors.HTD().feature_names, descriptors.HTD()(pixels / 255), strict=True)
        )
        assert max((name for name in values if "energy" in name), key=values.get)[7:] == channel
        assert (values["mean"], values["deviation"]) == pytest.approx((128, 100 / 2**0.5), 1e-4)


@pytest.mark.heavy
@pytest.mark.parametrize(
    ("name", "descriptor", "arr", "precision"),
    [
        ("brodatz", "co-lbp", 78.0, 85.7),
        ("brodatz", "co-rlbp", 81.3, 89.6),
        ("wang", "co-rlbp", 41.0, 68.1),
        ("wang", descriptors.ColorLBPVar(crop=False), 36.5, 57.7),
        ("wang", "color-lbp-var", 36.3, 56.5),
    ],
)
def test_the_figures_of_an_independent_model(data, name, descriptor, arr, precision):
    if name == "brodatz":
        index = Index.from_tiles(data / name, 160, descriptor=descriptor)
    else:
        index = Index.build(data / name, descriptor=descriptor)
    result = evaluate(index, include_query=True)
    assert (100 * result.arr, 100 * result.precision[10]) == pytest.approx(
        (arr, precision), abs=0.5
    )
