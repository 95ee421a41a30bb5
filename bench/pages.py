"""Puts measured tables into the docs, between a pair of comments that name them."""

import re
from pathlib import Path

DOCS = Path(__file__).parents[1] / "docs"


def markdown(rows):
    header, *body = rows
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *body))


def publish(page, name, text):
    marks = re.compile(rf"(<!-- {name} -->\n).*?(<!-- end -->)", re.DOTALL)
    content, found = marks.subn(lambda m: f"{m[1]}{text}\n{m[2]}", (DOCS / page).read_text("utf-8"))
    assert found == 1, f"{page} has no place for {name}"
    (DOCS / page).write_text(content, "utf-8")


def show(page, name, rows):
    print(f"\n{name}\n{markdown(rows)}", flush=True)
    publish(page, name, markdown(rows))
