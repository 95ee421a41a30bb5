"""The index's tables. docs/search.md describes the format."""

import json
import sqlite3
import threading
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from .._types import Array
from ..files.writing import replacing
from . import compact
from .database import (
    APPLICATION_ID,
    FORMAT_VERSION,
    connect,
    connect_to_index,
    discard_journal,
    translated,
    verify,
)
from .distances import Space, blocks
from .entries import Entry

_SCHEMA = (
    "CREATE TABLE state (json BLOB NOT NULL, crc INTEGER NOT NULL)",
    "CREATE TABLE images (id INTEGER PRIMARY KEY, name BLOB UNIQUE, details BLOB NOT NULL,"
    " crc INTEGER NOT NULL)",
    "CREATE TABLE vectors (id INTEGER PRIMARY KEY, data BLOB NOT NULL)",
    "CREATE TABLE compact (block INTEGER PRIMARY KEY, data BLOB NOT NULL, sum INTEGER NOT NULL)",
)
_IDS_PER_BLOCK = 256
_IDS_PER_STATEMENT = 900


class Store:
    """Every method but `close` and `copy_to` belongs inside a `transaction`."""

    def __init__(self, connection: sqlite3.Connection, path: Path | None) -> None:
        self.path = path
        self.state: dict[str, Any] = {}
        self._connection = connection
        self._lock = threading.RLock()
        with self.transaction():
            self.space = Space(self.state["metric"], self.state["parts"], sum(self.state["parts"]))

    @classmethod
    def create(cls, path: Path | None, space: Space, descriptor: str | None) -> Store:
        state = {
            "descriptor": descriptor, "metric": space.metric, "parts": space.parts,
            "folder": None, "tiles": None, "count": 0, "next_id": 0, "generation": 0,
        }  # fmt: skip
        connection = connect(":memory:")
        connection.execute("PRAGMA page_size = 16384")
        connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        connection.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
        for statement in _SCHEMA:
            connection.execute(statement)
        connection.execute("INSERT INTO state VALUES (?, ?)", _sealed(state))
        store = cls(connection, None)
        if path is None:
            return store
        with closing(store):
            store.copy_to(path)
        return cls.open(path)

    @classmethod
    def open(cls, path: Path) -> Store:
        connection = connect_to_index(path)
        try:
            with translated(path):
                found = connection.execute("SELECT sql FROM sqlite_master WHERE sql IS NOT NULL")
                if {sql for (sql,) in found} != set(_SCHEMA):  # so no view or trigger can run
                    raise sqlite3.DatabaseError("its tables are not lbpkit's")
            return cls(connection, path.resolve())
        except BaseException:
            connection.close()
            raise

    def close(self) -> None:
        self._connection.close()

    def __del__(self) -> None:
        self.close()

    def copy_to(self, path: Path, **changes: Any) -> None:
        """The file appears whole or not at all."""
        with (
            self._lock,
            translated(path),
            replacing(path) as draft,
            closing(connect(draft.name)) as copy,
        ):
            self._connection.backup(copy)
            state = json.loads(copy.execute("SELECT json FROM state").fetchone()[0])
            copy.execute("UPDATE state SET json = ?, crc = ?", _sealed(state | changes))
            discard_journal(path)

    @contextmanager
    def transaction(self, write: bool = False) -> Iterator[None]:
        with self._lock, translated(self.path):
            self._connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            try:
                row = self._connection.execute("SELECT json, crc FROM state").fetchone()
                verify(row is not None and type(row[0]) is bytes and zlib.crc32(row[0]) == row[1])
                self.state = json.loads(row[0])
                yield
                if write:
                    self.state["generation"] += 1
                    self._connection.execute(
                        "UPDATE state SET json = ?, crc = ?", _sealed(self.state)
                    )
                self._connection.execute("COMMIT")
            finally:
                if self._connection.in_transaction:
                    self._connection.execute("ROLLBACK")

    def entries(self, ids: Sequence[int] | None = None) -> dict[int, Entry]:
        rows = self._image_rows(ids)
        details = json.loads(b"[%b]" % b",".join(details for _, details in rows.values()))
        pairs = zip(rows.items(), details, strict=True)
        return {number: Entry(name, *more) for (number, (name, _)), more in pairs}

    def names(self, ids: Sequence[int]) -> dict[int, str | None]:
        return {number: name for number, (name, _) in self._image_rows(ids).items()}

    def ids_of(self, names: Iterable[str]) -> list[int]:
        found = self._where_in("SELECT id FROM images", "name", list(map(_encoded, names)))
        return [number for (number,) in found]

    def present(self, ids: Sequence[int]) -> list[int]:
        return [number for (number,) in self._where_in("SELECT id FROM images", "id", ids)]

    def vectors(self, ids: Array) -> Array:
        numbers = ids.tolist()
        found = dict(self._where_in("SELECT id, data FROM vectors", "id", numbers))
        rows = [found.get(number) for number in numbers]
        size = 4 * self.space.width + 4
        verify(all(type(row) is bytes and len(row) == size for row in rows))
        words = np.frombuffer(b"".join(rows), "<u4").reshape(len(rows), size // 4)  # type: ignore[arg-type]
        verify((_word_sums(words[:, :-1], ids) == words[:, -1]).all())
        return np.ascontiguousarray(words[:, :-1].view("<f4"))

    def vector_blocks(self, ids: Array) -> Iterator[tuple[slice, Array]]:
        return ((rows, self.vectors(ids[rows])) for rows in blocks(len(ids), self.space.width))

    def records(self) -> Array:
        """Every compact copy, by ascending id."""
        records = np.empty(
            (self.state["count"], compact.HEADER.itemsize + self.space.width), np.uint8
        )
        filled = 0
        for row in self._connection.execute("SELECT block, data, sum FROM compact ORDER BY block"):
            block = self._block_records(*row)
            verify(filled + len(block) <= len(records))
            records[filled : filled + len(block)] = block
            filled += len(block)
        verify(filled == len(records) and (np.diff(compact.headers(records)["id"]) > 0).all())
        return records

    def add(self, vectors: Array, entries: Sequence[Entry]) -> Array:
        """Returns the new ids. An entry takes the place of any with its name."""
        if self.state["count"]:
            self.remove(self.ids_of(entry.name for entry in entries if entry.name is not None))
        ids: Array = np.arange(len(entries)) + self.state["next_id"]
        self.put_entries(zip(ids.tolist(), entries, strict=True))
        for rows in blocks(len(vectors), self.space.width, 1 << 18):
            words = vectors[rows].view("<u4")
            words = np.hstack([words, _word_sums(words, ids[rows])[:, None]])
            self._connection.executemany(
                "INSERT INTO vectors VALUES (?, ?)",
                zip(ids[rows].tolist(), (row.data for row in words), strict=True),
            )
            records = compact.encode(self.space, ids[rows], vectors[rows])
            numbers = ids[rows] // _IDS_PER_BLOCK
            for block in range(numbers[0], numbers[-1] + 1):
                self._write_block(
                    block, np.vstack([self._read_block(block), records[numbers == block]])
                )
        self.state["next_id"] += len(ids)
        self.state["count"] += len(ids)
        return ids

    def put_entries(self, entries: Iterable[tuple[int, Entry]]) -> None:
        def row(number: int, entry: Entry) -> tuple[Any, ...]:
            name = None if entry.name is None else _encoded(entry.name)
            details = json.dumps(entry[1:]).encode()
            return number, name, details, _crc(number, name, details)

        self._connection.executemany(
            "REPLACE INTO images VALUES (?, ?, ?, ?)", (row(*pair) for pair in entries)
        )

    def remove(self, ids: Sequence[int]) -> None:
        by_block: dict[int, list[int]] = {}
        for number in ids:
            by_block.setdefault(number // _IDS_PER_BLOCK, []).append(number)
        for table in ("images", "vectors"):
            self._connection.executemany(f"DELETE FROM {table} WHERE id = ?", zip(ids))
        for block, numbers in by_block.items():
            records = self._read_block(block)
            self._write_block(block, records[~np.isin(compact.headers(records)["id"], numbers)])
        self.state["count"] -= len(ids)

    def _image_rows(self, ids: Sequence[int] | None) -> dict[int, tuple[str | None, bytes]]:
        query = "SELECT id, name, details, crc FROM images"
        rows = self._connection.execute(query) if ids is None else self._where_in(query, "id", ids)
        found = {}
        for number, name, details, crc in rows:
            verify(type(details) is bytes and (name is None or type(name) is bytes))
            verify(_crc(number, name, details) == crc)
            found[number] = None if name is None else name.decode("utf-8", "surrogatepass"), details
        verify(len(found) == self.state["count"] if ids is None else found.keys() == set(ids))
        return found

    def _where_in(self, query: str, column: str, values: Sequence[Any]) -> Iterator[Any]:
        for start in range(0, len(values), _IDS_PER_STATEMENT):
            some = values[start : start + _IDS_PER_STATEMENT]
            yield from self._connection.execute(
                f"{query} WHERE {column} IN ({','.join('?' * len(some))})", some
            )

    def _block_records(self, block: int, data: bytes, total: int) -> Array:
        size = compact.HEADER.itemsize + self.space.width
        verify(type(data) is bytes and len(data) % size == 0 and _byte_sum(data, block) == total)
        return np.frombuffer(data, np.uint8).reshape(-1, size)

    def _read_block(self, block: int) -> Array:
        row = self._connection.execute(
            "SELECT block, data, sum FROM compact WHERE block = ?", (block,)
        ).fetchone()
        return self._block_records(*(row or (block, b"", _byte_sum(b"", block))))

    def _write_block(self, block: int, records: Array) -> None:
        data = records.tobytes()
        self._connection.execute("DELETE FROM compact WHERE block = ?", (block,))
        if data:
            self._connection.execute(
                "INSERT INTO compact VALUES (?, ?, ?)", (block, data, _byte_sum(data, block))
            )


def _sealed(state: dict[str, Any]) -> tuple[bytes, int]:
    text = json.dumps(state).encode()
    return text, zlib.crc32(text)


def _encoded(name: str) -> bytes:
    return name.encode("utf-8", "surrogatepass")  # keeps the names of files that are not UTF-8


def _crc(number: int, name: bytes | None, details: bytes) -> int:
    return zlib.crc32(b"%d %b %b" % (number, name or b"", details))


# Plain sums guard the bulk of the file, since a CRC would take longer than reading it.
def _word_sums(words: Array, ids: Array) -> Array:
    return np.asarray(words.sum(axis=1, dtype=np.uint32) + (ids + 1).astype(np.uint32))


def _byte_sum(data: bytes, block: int) -> int:
    whole = len(data) // 4
    total = int(np.frombuffer(data, "<u4", whole).sum(dtype=np.uint32))
    return total + sum(data[4 * whole :]) + block + 1
