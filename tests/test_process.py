"""How lbpkit behaves in a process: imports, threads, forks, signals and memory."""

import importlib
import inspect
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import threadpoolctl

import lbpkit
from helpers import run_python
from lbpkit import _core
from lbpkit._products import product

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
needs_openmp = pytest.mark.skipif(not _core.has_openmp(), reason="built without OpenMP")


def test_import_loads_only_numpy_and_the_extension():
    loaded = run_python("import sys, lbpkit; print(*sys.modules)").split()
    assert not {"PIL", "typer", "rich", "sqlite3", "concurrent.futures"} & set(loaded)


def test_every_public_name_exists_and_has_help():
    for name in lbpkit.__all__:
        assert name == "__version__" or len(getattr(lbpkit, name).__doc__) > 40


@pytest.mark.parametrize("module", ["", ".morphology", ".skimage", ".retrieval", ".plot", ".dask"])
def test_signatures_can_be_inspected(module):
    # That evaluates annotations, and fails on a name imported only for the type checker.
    public = importlib.import_module(f"lbpkit{module}")
    functions = inspect.getmembers(public, inspect.isfunction)
    assert [inspect.signature(function) for _, function in functions]


def test_the_instruction_set_can_be_forced():
    for name in _core.instruction_sets():
        shown = run_python(
            "import lbpkit; lbpkit.show_config()", env=os.environ | {"LBPKIT_SIMD": name}
        )
        assert f"instruction set: {name}\n" in shown
    command = [sys.executable, "-c", "import lbpkit"]
    refused = subprocess.run(command, env=os.environ | {"LBPKIT_SIMD": "mmx"}, capture_output=True)
    assert b"LBPKIT_SIMD" in refused.stderr
    assert _core.instruction_sets()[-1].encode() in refused.stderr


@linux_only
def test_a_forked_child_works_after_the_parent_has_used_threads():
    code = """
import multiprocessing, numpy as np, lbpkit
image = np.random.default_rng(0).integers(0, 256, (1500, 1500), np.uint8)
def work(_): return lbpkit.co_rlbp(image, threads=2)
expected = work(0)
with multiprocessing.get_context("fork").Pool(2) as pool:
    results = pool.map_async(work, range(4)).get(60)
print(all((result == expected).all() for result in [*results, work(0)]))
"""
    assert run_python(code) == "True\n"


@linux_only
@needs_openmp
def test_threads_start_only_where_the_work_pays():
    code = """
import os, numpy as np, lbpkit
before = len(os.listdir("/proc/self/task"))
for side in (100, 2000):
    lbpkit.co_rlbp(np.zeros((side, side), np.uint8), threads=3)
    print(len(os.listdir("/proc/self/task")) - before)
"""
    assert run_python(code).split() == ["0", "2"]


@needs_openmp
def test_threadpoolctl_limits_are_obeyed():
    with threadpoolctl.threadpool_limits(1):
        assert _core.default_threads() == 1


@linux_only
def test_cpu_affinity_is_obeyed_even_if_set_after_import():
    code = """
import os; from lbpkit import _core
os.sched_setaffinity(0, [min(os.sched_getaffinity(0))]); print(_core.default_threads())
"""
    assert run_python(code) == "1\n"


def test_calls_from_many_threads(rng):
    batch = [rng.integers(0, 256, (side, 400), np.uint8) for side in rng.integers(7, 600, 64)]
    with ThreadPoolExecutor(8) as pool:
        np.testing.assert_array_equal(
            list(pool.map(lbpkit.co_rlbp, batch)), [lbpkit.co_rlbp(image) for image in batch]
        )


@linux_only
@pytest.mark.parametrize("shape", [(10**7, 10**7), (1000, 10**4, 10**5)])
def test_ctrl_c_stops_a_call_that_would_take_minutes(shape):
    """The signal comes from another Python thread, so this also shows that the GIL is released."""
    code = f"""
import os, signal, threading, numpy as np, lbpkit
signal.signal(signal.SIGINT, signal.default_int_handler)
threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
try:
    lbpkit.rlbp_histogram(np.broadcast_to(np.uint8(0), {shape}))
except KeyboardInterrupt:
    print(lbpkit.rlbp_histogram(np.zeros((900, 900), np.uint8))[255])
"""
    assert run_python(code) == "1.0\n"


@pytest.mark.parametrize(
    "order", ["lbpkit, cv2, sklearn.cluster, faiss", "faiss, sklearn.cluster, cv2, lbpkit"]
)
def test_one_process_with_other_threaded_libraries(order):
    code = f"""
import numpy as np, {order}
images = np.random.default_rng(0).integers(0, 256, (200, 100, 100), np.uint8)
before = lbpkit.extract(images)
cv2.blur(images.reshape(1000, -1), (5, 5))
sklearn.cluster.KMeans(2).fit(before)
faiss.knn(before, before, 2)
print((lbpkit.extract(images) == before).all())
"""
    assert run_python(code) == "True\n"


def test_a_missing_extra_gives_the_install_line():
    code = """
import sys, pydoc, lbpkit
sys.modules.update(dict.fromkeys(["dask", "sklearn", "matplotlib"]))
pydoc.render_doc(lbpkit)
for name in ("dask", "sklearn", "plot"):
    try: getattr(lbpkit, name)
    except ImportError as error: print(str(error).split("pip install ")[1])
"""
    assert run_python(code).split() == ['".[dask]"', '".[sklearn]"', '".[plot]"']


@linux_only
@pytest.mark.heavy
def test_a_histogram_converts_by_tiles():
    code = """
import resource, numpy as np, lbpkit
line = np.linspace(0, 1, 12_000)
image = np.lib.stride_tricks.sliding_window_view(line, 6_000).T[::-1]
before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
lbpkit.co_rlbp(image, mask=np.broadcast_to(True, image.shape), threads=2)
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before)
"""
    assert int(run_python(code)) < 8 * 1024  # KiB; the levels alone would take 70,000


def test_a_product_ignores_its_own_floating_point_flags_and_no_others():
    huge = np.full((1, 1), 1e30, np.float32)
    with np.errstate(all="raise"):
        assert product(huge, huge) == np.inf
        with pytest.raises(FloatingPointError):
            huge @ huge
