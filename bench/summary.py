"""The ten worst ratios, and the table and chart in docs/performance.md."""

from itertools import groupby
from statistics import median

from matplotlib.figure import Figure

from pages import DOCS, markdown, publish
from report import HEADER, figure, machine

CHARTED = {
    "co_rlbp, 1024², brodatz": "Co-RLBP, three scales",
    "lbp_histogram riu2 (8, 1), 1024² uint8": "LBP histogram (8, 1)",
    "local_variance (8, 1), 1024² uint8": "local variance (8, 1)",
    "drop-in uniform (8, 1), 1024² uint8": "local_binary_pattern drop-in",
    "white_tophat, disk 51, 1024² uint8": "top-hat, disk of 51",
    "white_tophat, 15×15, 1024² uint8": "top-hat, square of 15",
    "search, js, 4 calls among 100,000": "search, Jensen-Shannon",
    "search, hellinger, 10 calls among 100,000": "search, Hellinger",
}


def worst(results):
    """Leaves out what is within 1.5 times its limit, since it cannot get much faster."""
    rows = [result for result in results if result.fastest_peer and not result.is_at_limit]
    return sorted(rows, key=lambda result: result.fastest_peer.ratio)[:10]


def function_of(result):
    return result.title.split(",")[0]


def table(results):
    """The wide grid has one row for each function."""
    yield HEADER
    yield from (line for result in results if result.topic != "Wide" for line in result.lines())
    wide = sorted((result for result in results if result.topic == "Wide"), key=function_of)
    for name, group in groupby(wide, function_of):
        rows = sorted(group, key=lambda result: result.fastest_peer.ratio)
        ratios = [row.fastest_peer.ratio for row in rows]
        missed = sum(row.fastest_peer.ratio < 2 and not row.is_at_limit for row in rows)
        yield (
            f"{name}, {len(rows)} varied inputs", "",
            " or ".join(sorted({row.fastest_peer.name for row in rows})),
            f"median {figure(median(ratios))}×, least {figure(ratios[0])}×",
            "≥ 2×" + f" missed on {missed}" * bool(missed),
        )  # fmt: skip


def chart(results):
    peers = {result.title: result.comparisons[0] for result in results}
    shown = {name: peers[title] for title, name in reversed(CHARTED.items())}
    drawing = Figure(figsize=(7.5, 3.1), layout="constrained")
    axes = drawing.subplots()
    bars = axes.barh(
        list(shown), [peer.ratio - 1 for peer in shown.values()], 0.62, 1, color="#1c6fb8"
    )
    labels = [f"{figure(peer.ratio)}× {peer.name.split()[0]}" for peer in shown.values()]
    axes.bar_label(bars, labels, padding=4)
    axes.set(xscale="log", xlim=(1, 1500), xlabel="times as fast, on one thread")
    axes.set_xticks([1, 10, 100], ["1×", "10×", "100×"])
    axes.tick_params(axis="x", which="minor", bottom=False)
    axes.spines[["top", "right"]].set_visible(False)
    drawing.savefig(DOCS / "speed.png", dpi=110)


def publish_all(results, seed):
    chart(results)
    publish("performance.md", "figures", f"{machine()}; seed {seed}.\n\n{markdown(table(results))}")
