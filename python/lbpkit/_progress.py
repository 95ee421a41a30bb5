"""A progress bar on standard error."""

from collections.abc import Generator, Iterable


def tracked[Item](
    items: Iterable[Item], total: int | None, title: str, show: bool
) -> Generator[Item]:
    if not show:
        yield from items
        return
    from rich import progress
    from rich.console import Console

    columns = (
        progress.TextColumn(title),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(elapsed_when_finished=True),
    )
    with progress.Progress(*columns, console=Console(stderr=True), refresh_per_second=5) as bar:
        yield from bar.track(items, total=total)
