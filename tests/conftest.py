import json
import os
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, settings
from PIL import Image

from lbpkit import _core, _synthetic

# `--hypothesis-profile=fuzz` draws new examples for as long as you let it.
settings.register_profile(
    "quick", max_examples=40, derandomize=True, deadline=None, database=None,
    suppress_health_check=list(HealthCheck),
)  # fmt: skip
settings.register_profile(
    "fuzz", settings.get_profile("quick"), max_examples=int(os.environ.get("EXAMPLES", "2000")),
    derandomize=False,
)  # fmt: skip
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def _restore_instruction_set():
    chosen = _core.instruction_set()
    yield
    _core.use_instruction_set(chosen)


@pytest.fixture(scope="session")
def data():
    folder = Path(os.environ.get("LBPKIT_DATA", Path(__file__).parents[2] / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip("the public image sets are not here: set LBPKIT_DATA to their folder")
    return folder


@pytest.fixture(scope="session")
def golden(data):
    path = data.parent / "cases" / "golden.json"
    if not path.exists():
        pytest.skip("cases/golden.json is not beside the image sets")
    return json.loads(path.read_text())


@pytest.fixture
def textures(tmp_path):
    """A folder with a subfolder of four images, of mixed sizes, for each kind of texture."""
    folder = tmp_path / "textures"
    for number, kind in enumerate(_synthetic.PATTERNS):
        (folder / kind).mkdir(parents=True)
        for sample in range(4):
            pixels = _synthetic.texture(kind, 64 + 8 * sample, seed=10 * number + sample)
            Image.fromarray(pixels).save(folder / kind / f"{sample}.png")
    return folder


@pytest.fixture
def rng():
    return np.random.default_rng(0)
