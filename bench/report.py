"""The results of a benchmark run, and how they are shown."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import groupby

import cpuinfo

from lbpkit._runtime import configuration


@dataclass
class Rival:
    """`goal` is the least that its time over ours should be. A `limit` is a floor, not a peer."""

    name: str
    call: Callable[[], object] | None
    goal: float | None = None
    limit: bool = False


def within(factor, name, call):
    """Our time should be at most `factor` times this call's."""
    return Rival(name, call, factor and 1 / factor, limit=True)


@dataclass
class Comparison:
    against: str
    measured: str
    goal: str = ""
    met: bool = True
    ratio: float | None = None
    limit: bool = False
    name: str = ""


@dataclass
class Result:
    topic: str
    title: str
    ours: str
    comparisons: list[Comparison]

    @classmethod
    def of_race(cls, topic, title, own, times):
        comparisons = []
        for rival, seconds in times:
            ratio = seconds / own
            if rival.limit:
                measured, goal = (
                    f"{1 / ratio:.2f}× its time",
                    rival.goal and f"≤ {1 / rival.goal:.3g}×",
                )
            else:
                measured, goal = f"{figure(ratio)}× faster", rival.goal and f"≥ {rival.goal:g}×"
            against, met = f"{rival.name}, {duration(seconds)}", ratio >= (rival.goal or 0)
            comparisons.append(
                Comparison(against, measured, goal or "", met, ratio, rival.limit, rival.name)
            )
        return cls(topic.strip("."), title, duration(own), comparisons)

    @classmethod
    def of_figure(cls, topic, title, value, unit, at_most=None):
        goal = (
            Comparison("", "", f"≤ {at_most:g} {unit}", value <= at_most)
            if at_most
            else Comparison("", "")
        )
        return cls(topic.strip("."), title, f"{figure(value)} {unit}", [goal])

    @property
    def fastest_peer(self):
        peers = [one for one in self.comparisons if one.ratio and not one.limit]
        return min(peers, key=lambda one: one.ratio, default=None)

    @property
    def is_at_limit(self):
        return any(one.limit and not one.goal and one.ratio >= 1 / 1.5 for one in self.comparisons)

    def lines(self):
        for index, one in enumerate(self.comparisons):
            first = (self.title, self.ours) if index == 0 else ("", "")
            verdict = "" if one.met else " or at its limit" if self.is_at_limit else " missed"
            yield (*first, one.against, one.measured, one.goal + verdict)


HEADER = ("work", "lbpkit", "against", "ratio", "goal")


def figure(value):
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def duration(seconds):
    unit, scale = ("s", 1) if seconds >= 1 else ("ms", 1e3) if seconds >= 1e-3 else ("µs", 1e6)
    return f"{figure(seconds * scale)} {unit}"


def machine():
    cpu = cpuinfo.get_cpu_info()
    name = f"{cpu.get('brand_raw', 'unknown CPU')} (family {cpu.get('family', '?')})"
    return f"{name}, {configuration()['instruction set']}"


def print_results(results, write, title=None):
    for topic, group in groupby(results, lambda result: title or result.topic):
        rows = [HEADER, *(line for result in group for line in result.lines())]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        write(f"\n{topic}")
        for row in rows:
            write("  ".join(map(str.ljust, row, widths, strict=True)).rstrip())
