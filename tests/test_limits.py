"""Very large jobs work, and those past a limit are refused before memory or time is spent."""

import sys

import numpy as np
import pytest

import lbpkit
from helpers import run_python

pytestmark = [pytest.mark.heavy, pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")]

PRELUDE = """
import mmap, resource, numpy as np, lbpkit
from lbpkit import descriptors, morphology
def used(field=0): return int(open("/proc/self/statm").read().split()[field]) * mmap.PAGESIZE
def cap(megabytes): resource.setrlimit(resource.RLIMIT_AS, (used() + (megabytes << 20),) * 2)
def blank(*shape): return np.broadcast_to(np.uint8(0), shape)
"""
REFUSALS = {
    "lbpkit.lbp_codes(blank(9, 9), radius=10**9)": "at most 256",
    "lbpkit.lbp_codes(blank(9, 9), points=10**9)": "2 to 32",
    "lbpkit.lbp_histogram(blank(9, 9), points=32, mapping='raw')": "2 to 16",
    "lbpkit.variance_histogram(blank(9, 9), bins=10**9)": "2 to 256",
    "lbpkit.co_rlbp(blank(10**5, 10**5), cells=(10**4, 10**4))": "too many",
    "lbpkit.co_rlbp(blank(2000, 1000), labels=np.arange(2 * 10**6).reshape(2000, -1))": "label_ids",
    "lbpkit.co_rlbp(blank(9, 9), labels=blank(9, 9), label_ids=np.arange(10**6))": "too many",
    "lbpkit.co_rlbp(blank(9, 2**31))": "2^31",
    "lbpkit.co_rlbp(blank(9, 9), threads=10**6)": "1 to 1024",
    "lbpkit.rlbp_codes(blank(10**6, 10**6))": "allocate",
    "lbpkit.co_rlbp(blank(10**9, 9, 9))": "allocate",
    "morphology.disk(10**6)": "65,536",
    "morphology.erode(blank(9, 9), blank(10**4, 10**4))": "16,777,216",
    "morphology.erode(blank(9, 9), blank(1100, 1100) + 1, heights=blank(1100, 1100))": "1,048,576",
    "descriptors.CoRLBP(cells=(1000, 1000))": "16,777,216",
    "descriptors.Texture()(blank(2**16, 2**16))": "resize=",
    "lbpkit.Index.from_vectors([1]).search_vectors([1], k=10**12)": "k must be",
}


def test_refusals_are_quick_under_a_cap_on_memory_and_time():
    code = f"""{PRELUDE}
lbpkit.Index, cap(600), resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
for call in {list(REFUSALS)}:
    try: print(eval(call) and "accepted")
    except (ValueError, MemoryError) as error: print(error)
"""
    for (call, cause), message in zip(REFUSALS.items(), run_python(code).splitlines(), strict=True):
        assert cause in message, call


def test_more_than_2_to_the_31_pixels():
    image = np.zeros((46_400, 46_400), np.uint8)  # pages that are only read take no memory
    image[-2, -2] = 9
    counts = lbpkit.rlbp_histogram(image, normalize=False)
    assert (counts.sum(), counts[0], counts[255]) == (46_398**2, 1, 46_398**2 - 4)
    codes = lbpkit.lbp_codes(image, mapping="raw")
    assert (codes[-2, -2], codes[-3, -3]) == (0, 255)
    lbpkit.morphology.dilate(image, np.ones((3, 3), bool), out=codes)
    assert (codes[-3:, -3:].min(), np.count_nonzero(codes)) == (9, 9)


def test_a_million_calls_take_no_more_memory():
    code = f"""{PRELUDE}
image, footprint = np.zeros((8, 8), np.uint8), morphology.disk(1)
def calls(rounds):
    for i in range(rounds):
        lbpkit.co_rlbp(image, threshold=1 + i % 255), lbpkit.lbp_codes(image)
        lbpkit.lbp_histogram(image, cells=(2, 2)), morphology.opening(image, footprint)
calls(2000); before = used(1); calls(250_000); print(used(1) - before)
"""
    assert int(run_python(code)) < 1 << 20


@pytest.mark.parametrize(
    "call",
    [
        "lbpkit.co_rlbp(image, labels=image, label_ids=np.arange(20_000), threads=2)",
        "morphology.opening(blank(4000, 30_000) + 0, morphology.rectangle(3001, 1), threads=2)",
    ],
)
def test_a_failed_allocation_in_a_thread_is_a_memory_error(call):
    code = f"""{PRELUDE}
image = np.zeros((2000, 2000), np.uint8)
expected = lbpkit.co_rlbp(image, threads=2)
cap(260)
try: {call}
except MemoryError as error: print("bad_alloc" in str(error))
print((lbpkit.co_rlbp(image, threads=2) == expected).all())
"""
    assert run_python(code) == "True\nTrue\n"
