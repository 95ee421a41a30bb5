"""`TextureTransformer` and `region_table`."""

import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from skimage.measure import regionprops_table
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline

import lbpkit
from helpers import assert_same
from lbpkit import descriptors
from lbpkit.sklearn import TextureTransformer
from test_extract import Mean


def test_a_grid_search_over_a_descriptors_options(textures):
    paths = lbpkit.find_images(textures)
    pipeline = Pipeline([("lbp", TextureTransformer("rlbp")), ("near", KNeighborsClassifier(1))])
    grid = {"lbp__descriptor__threshold": [255, 5], "lbp__descriptor__scale": [5]}
    search = GridSearchCV(pipeline, grid, cv=2, n_jobs=2)
    search.fit(paths, [Path(path).parent.name for path in paths])
    assert search.best_estimator_["lbp"].descriptor == descriptors.RLBP(threshold=5, scale=5)
    assert search.cv_results_["mean_test_score"].tolist() == pytest.approx([1 / 6, 1], abs=0.1)
    assert pipeline.get_params()["lbp__descriptor__threshold"] is None


def test_clone_pickle_and_named_output(rng):
    stack = rng.integers(0, 4096, (3, 20, 20), np.uint16)
    first = TextureTransformer(descriptors.RLBP(scale=5), data_range=(0, 4095))
    copy = pickle.loads(pickle.dumps(clone(first.set_output(transform="pandas"))))
    table = copy.fit_transform(stack)
    assert tuple(table.columns) == descriptors.RLBP().feature_names
    assert_same(table.to_numpy(), lbpkit.rlbp_histogram(stack, scale=5, data_range=(0, 4095)))


def test_a_column_of_paths_keeps_its_index(textures):
    frame = pd.DataFrame({"file": lbpkit.find_images(textures)[:3]}, index=[7, 3, 9])
    for column in ("file", ["file"]):
        both = make_column_transformer((TextureTransformer("lbp"), column))
        table = both.set_output(transform="pandas").fit_transform(frame)
        assert table.index.tolist() == [7, 3, 9]
        assert_same(table.to_numpy(), lbpkit.extract(list(frame["file"]), "lbp"))


def test_each_row_must_be_one_image(rng):
    flat = rng.integers(0, 256, (12, 400), np.uint8)
    expected = lbpkit.extract(flat.reshape(12, 20, 20))
    for table in (flat, pd.DataFrame(flat)):
        assert_same(TextureTransformer(image_shape=(20, 20)).transform(table), expected)
    with pytest.raises(ValueError, match="image_shape"):
        TextureTransformer().transform(flat)
    with pytest.raises(ValueError, match="each row must be one image"):
        TextureTransformer().transform(flat.reshape(40, 40, 3))


@pytest.fixture
def scene(rng):
    labels = np.zeros((40, 50), np.int32)
    labels[5:20, 5:30], labels[10:15, 10:15], labels[0, 47:] = 900_000_000, 4, 7
    return rng.integers(0, 4096, labels.shape, np.uint16), labels


@pytest.mark.parametrize("name", descriptors.BY_NAME)
def test_region_table_is_in_step_with_regionprops(scene, name):
    image, labels = scene[0], scene[1] % 1009
    table = pd.DataFrame(lbpkit.region_table(image, labels, name, data_range=(0, 4095)))
    theirs = regionprops_table(labels, properties=("label", "area"))
    assert_same(table["label"].to_numpy(), theirs["label"])
    assert table["pixel_count"].tolist() == theirs["area"].tolist()
    assert tuple(table.columns[2:]) == descriptors.get(name).feature_names


def test_region_table_values(scene):
    image, labels = scene
    table = pd.DataFrame(lbpkit.region_table(image, labels, data_range=(0, 4095)))
    expected = lbpkit.co_rlbp(image, mask=labels == 900_000_000, data_range=(0, 4095))
    assert_same(table.iloc[2, 2:].to_numpy(np.float32), expected.ravel())
    assert table.iloc[1, 2:].isna().all()
    boxes = [image[10:15, 10:15].mean(), image[0, 47:].mean(), image[5:20, 5:30].mean()]
    assert_same(lbpkit.region_table(image, labels, Mean())["mean"], np.float32(boxes))
    assert pd.DataFrame(lbpkit.region_table(image, 0 * labels, "lbp")).shape == (0, 12)
