"""`pytest bench` times lbpkit beside its peers, and prints each ratio with its goal."""

import copy
import time
from itertools import product
from math import inf

import pytest

from report import Result, Rival, machine, print_results
from summary import publish_all, worst

RESULTS: list[Result] = []
TURNS = 3  # contenders alternate, so that a busy spell on the machine does not fall on one alone


def pytest_addoption(parser):
    parser.addoption("--seconds", type=float, default=0.1, help="time spent on each contender")
    parser.addoption("--full", action="store_true", help="every combination, not a sample")
    parser.addoption("--seed", type=int, default=0, help="draws part of the wide grid")
    parser.addoption("--publish", action="store_true", help="rewrite docs/performance.md")


def pytest_collection_modifyitems(config, items):
    if not config.getoption("--full"):
        items[:] = [item for item in items if not item.get_closest_marker("full")]


def pytest_configure(config):
    config.option.benchmark_quiet = True  # our table replaces the plugin's own
    config.addinivalue_line("markers", "full: runs only with --full")


@pytest.fixture
def race(benchmark, request):
    """race(title, ours, *rivals) times each call. Check the answers before calling it."""
    seconds = request.config.getoption("--seconds") * getattr(request.module, "TIME_SHARE", 1)
    slow = 15 * seconds  # such a call is timed only twice

    def fastest(name, call):
        started = time.perf_counter()
        call()
        first = time.perf_counter() - started
        if first > slow:
            return first
        timer = copy.copy(benchmark)  # the fixture itself can time only one thing
        timer.name, timer.fullname = f"{benchmark.name}:{name}", f"{benchmark.fullname}:{name}"
        iterations = max(int(2e-4 / first), 1)
        rounds = max(int(seconds / TURNS / first / iterations), 1)
        timer.pedantic(call, rounds=rounds, iterations=iterations)
        return timer.stats.stats.min

    def run(title, ours, *rivals: Rival):
        calls = {"lbpkit": ours, **{rival.name: rival.call for rival in rivals}}
        best = {}
        for turn, (name, call) in product(range(TURNS), calls.items()):
            if turn < 2 or best[name] <= slow:  # a first call may wait for memory from the host
                best[name] = min(fastest(f"{title}:{name}", call), best.get(name, inf))
        times = [(rival, best[rival.name]) for rival in rivals]
        RESULTS.append(Result.of_race(request.module.__doc__, title, best["lbpkit"], times))

    yield run
    benchmark.skipped = True  # its copies did the work


@pytest.fixture
def record(request):
    """record(title, value, unit, at_most=...) reports a figure that is not a race."""

    def run(title, value, unit, **goal):
        RESULTS.append(Result.of_figure(request.module.__doc__, title, value, unit, **goal))

    return run


def pytest_terminal_summary(terminalreporter, exitstatus, config):
    terminalreporter.section(machine())
    print_results(RESULTS, terminalreporter.write_line)
    print_results(worst(RESULTS), terminalreporter.write_line, "The ten worst ratios")
    if config.getoption("--publish") and exitstatus == 0:
        publish_all(RESULTS, config.getoption("--seed"))
