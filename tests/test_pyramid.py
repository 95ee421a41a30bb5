"""`texture`, `texture-ri`, `photo` and re-ranking."""

import numpy as np
import pytest
from hypothesis import given, settings
from PIL import Image

import lbpkit
from helpers import assert_same, check_against_reference, images, random_levels
from lbpkit import Index, _synthetic, descriptors, evaluate
from lbpkit._picture import load_picture
from lbpkit.descriptors import recipes
from lbpkit.reference.pyramid import pyramid_vector
from test_extract import read

NAMES = ("texture", "texture-ri", "photo")
each_recipe = pytest.mark.parametrize("make", [recipes.texture, recipes.texture_ri, recipes.photo])


def check(recipe, image, data_range=None, channels=None):
    check_against_reference(
        lambda: recipe(load_picture(image, data_range, channels), 2),
        lambda: pyramid_vector(
            image, recipe.blocks, recipe.power, data_range=data_range, channels=channels
        ),
    )


@each_recipe
@settings(max_examples=settings().max_examples // 2)
@given(images())
def test_any_pixels_equal_the_reference(make, drawn):
    image, options, shape, _ = drawn
    check(make(), image[(0,) * (len(shape) - 2)], **options)


@each_recipe
def test_an_image_of_several_bands_equals_the_reference(make, rng):
    planes = [_synthetic.texture(kind, 131, 0)[:37] for kind in ("clouds", "wood", "pebbles")]
    check(make(), np.dstack(planes))
    check(make(), random_levels(rng, (26, 35, 3), 255).astype(np.uint8))


@pytest.mark.parametrize("name", NAMES)
def test_threads_and_layout_change_nothing(name, rng):
    image, descriptor = (
        rng.integers(0, 256, (701, 530, 3), np.uint8),
        descriptors.get(name, resize=None),
    )
    vector = descriptor(image, threads=1)
    assert_same(descriptor(image, threads=3), vector, rtol=0)
    assert_same(descriptor(np.rot90(np.rot90(image, -1).copy())), vector, rtol=0)
    assert len(vector) <= 4096
    assert np.linalg.norm(vector) == pytest.approx(1)


@pytest.mark.parametrize("shape", [(64, 64), (45, 70, 3), (51, 33, 3), (1, 2)])
def test_texture_ri_is_unchanged_by_quarter_turns_and_mirrors(shape, rng):
    image, descriptor = rng.integers(90, 130, shape, np.uint8), descriptors.TextureRI()
    for turned in (np.rot90(image), np.rot90(image, 2), image[::-1], image.swapaxes(0, 1)):
        assert_same(descriptor(turned), descriptor(image))


def test_a_deep_image_needs_its_range():
    with pytest.raises(ValueError, match="data_range"):
        descriptors.Texture()(np.zeros((9, 9), np.uint16))


@pytest.mark.heavy
def test_a_large_original_finds_its_thumbnail(data):
    paths = lbpkit.find_images(data / "wang")[::5]
    thumbnails = [Image.fromarray(read(path)).reduce(2) for path in paths]
    index = Index.from_vectors(lbpkit.extract(thumbnails, "photo"), metric="cosine")
    for number in range(0, 200, 25):
        image = Image.fromarray(read(paths[number]))
        original = image.resize((image.width * 16, image.height * 16))
        assert index.search(descriptors.Photo()(original))[0].id == number


def two_arcs(rng, count):
    """Two long, close classes: the far end of one's own is farther than the other."""
    angles, labels = rng.uniform(0, 2.5, count), np.arange(count) % 2
    points = np.c_[np.cos(angles), np.sin(angles), 0.5 * labels]
    return points + rng.normal(0, 0.01, points.shape), labels


def test_reranking_follows_a_class_for_queries_outside_the_index(rng):
    (points, labels), (probes, probe_labels) = two_arcs(rng, 80), two_arcs(rng, 20)
    index = Index.from_vectors(points, labels=labels, metric="l2")
    queries = Index.from_vectors(probes, labels=probe_labels, metric="l2")
    plain, reranked = (evaluate(index, queries=queries, rerank=flag).arr for flag in (False, True))
    assert reranked > plain + 0.05


@pytest.mark.parametrize("metric", lbpkit.retrieval.METRICS)
def test_reranking_depends_only_on_what_the_index_holds(metric, rng):
    vectors = rng.dirichlet(np.ones(20), 700)
    changed = Index.from_vectors(vectors[:400], metric=metric)
    changed.search(vectors[0], rerank=True)
    changed.add(vectors[400:])
    changed.remove(range(50))
    fresh = Index.from_vectors(vectors[50:], labels=np.arange(650) % 3, metric=metric)
    distances, ids = changed.search_vectors(vectors[48:52], k=650, rerank=True)
    np.testing.assert_array_equal(
        ids - 50, fresh.search_vectors(vectors[48:52], k=650, rerank=True)[1]
    )
    assert (np.diff(distances) >= 0).all()
    assert (ids[2:, 0].tolist(), distances[2:, 0].tolist()) == ([50, 51], [0, 0])
    kept = {hit.id for hit in fresh.search(vectors[0], k=650, prune=True)}
    assert {hit.id for hit in fresh.search(vectors[0], k=650, prune=True, rerank=True)} == kept


@pytest.mark.parametrize("count", [0, 1, 2, 30])
def test_reranking_a_tiny_or_uniform_index(count):
    hits = Index.from_vectors(np.ones((count, 4))).search([1, 2, 1, 1], rerank=True)
    assert len(hits) == min(count, 10)
    assert np.isfinite([hit.distance for hit in hits]).all()
