"""A table of a PostgreSQL database as a store. Every query is one read-only transaction."""

import math
import os
import threading
import weakref
from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import accumulate
from typing import Any, cast

import numpy as np
import psycopg
from psycopg import sql

from setlang import deadline
from setlang.algebra.arrays import Floats, Rows
from setlang.errors import StoreError
from setlang.files.guard import note_read
from setlang.formats.options import Options
from setlang.scan.scores import Score, Side
from setlang.scan.search import Hits, Search, best_of
from setlang.stores.postgres import schema, wire
from setlang.stores.postgres.address import FIND_PGVECTOR, Address
from setlang.stores.postgres.expressions import Expression, TooLong
from setlang.stores.protocol import Store

# pgvector sums products in float32. Outside these lengths that overflows or vanishes.
_SAFE_LENGTHS = "BETWEEN 1e-15 AND 1e15"
_SPARE_CANDIDATES = 30
_MOST_CANDIDATES = 50_000
# A query has at most 1,664 columns, and PostgreSQL takes a product that underflows for an error.
_MOST_DIRECTIONS, _MOST_STEPS = 1500, 40
# In seconds: PostgreSQL holds a timeout as 32 bits of milliseconds.
_LONGEST_TIMEOUT = 2_000_000


class PostgresStore(Store):
    _schema: schema.Schema
    _names: dict[str, sql.Composable]
    _dim: int

    def __init__(self, url: str, options: Options) -> None:
        self._address = Address(url)
        self.name = self._address.name
        self._lock = threading.RLock()
        self._connection: psycopg.Connection[Any] | None = None
        self._process = os.getpid()
        self._version: Hashable = None
        self._in_query = False
        self._known: dict[str, Any] = {}
        with self.snapshot():
            assert self._connection is not None
            self._schema = schema.inspect(self._connection, self._address, options)
            note_read(self._address.identity(self._connection))
            self._names, self.traits = schema.names_for(self._address, self._schema), self._schema.traits
            first = self._fetch("SELECT vector_dims({vector}) FROM {table} WHERE {usable} LIMIT 1")
        if not first:
            raise StoreError(f"{self.name} has no usable vectors")
        self._dim = int(first[0][0])

    @contextmanager
    def snapshot(self) -> Iterator[Hashable]:
        with self._lock, self._address.explained():
            if self._in_query:
                yield self._version
                return
            if self._connection is None or self._connection.closed or self._process != os.getpid():
                self._connection, self._process = self._address.connect(), os.getpid()
                weakref.finalize(self, _close, self._connection, self._process)
            self._in_query = True
            try:
                version = self._begin(self._connection)
                if version != self._version:
                    self._version, self._known = version, {}
                yield version
            finally:
                self._in_query = False
                with suppress(psycopg.Error):
                    self._connection.execute("ROLLBACK")

    @staticmethod
    def _begin(connection: psycopg.Connection[Any]) -> Hashable:
        """Start a transaction, and give a value that changes whenever any other has committed."""
        # Compiling a one-off expression takes longer than it saves.
        statements = ["BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY", "SET LOCAL jit = off", FIND_PGVECTOR]
        if (seconds := deadline.seconds_left()) < _LONGEST_TIMEOUT:
            statements.append(f"SET LOCAL statement_timeout = {max(1, math.ceil(1000 * seconds))}")
        connection.execute(";".join(statements))
        return connection.execute("SELECT pg_current_snapshot()::text").fetchone()

    def _fetch(self, query: str, *values: object, **names: sql.Composable) -> list[Any]:
        deadline.check()
        with self.snapshot():
            assert self._connection is not None
            # A raw cursor takes $1 for a value, so a % in an identifier is only a character.
            with psycopg.RawCursor(self._connection) as cursor:
                composed = sql.SQL(query).format(**self._names, **names)
                return cursor.execute(composed, values, binary=True).fetchall()

    def _cells_at(self, cell: sql.Composable, rows: Rows) -> list[Any]:
        wanted = rows.tolist()
        found = self._fetch("SELECT {row}, {cell} FROM {table} WHERE {chosen}", wire.integers(wanted), cell=cell)
        cells = dict(found)
        if len(cells) != len(found) or len(cells) != len(set(wanted)):
            raise StoreError(
                f"the rows of {self.name} do not each have a number of their own",
                "add &row=NAME, with a column of distinct integers",
            )
        return [cells[row] for row in wanted]

    @property
    def dim(self) -> int:
        return self._dim

    def __len__(self) -> int:
        with self.snapshot():
            if "count" not in self._known:
                self._known["count"] = self._fetch("SELECT count(*) FROM {table} WHERE {usable}")[0][0]
            return int(self._known["count"])

    def rows_at(self, positions: Rows) -> Rows:
        with self.snapshot():
            if "rows" not in self._known:
                ((packed,),) = self._fetch("SELECT string_agg(int8send({row}), '') FROM {table} WHERE {usable}")
                self._known["rows"] = np.sort(np.frombuffer(packed or b"", ">i8").astype(np.int64))
            rows: Rows = self._known["rows"][positions]
            return rows

    def find(self, keys: Sequence[str]) -> Rows:
        storable = [key for key in keys if wire.is_storable(key)]
        with self.snapshot():
            found = dict(
                self._fetch(
                    "SELECT {key}, min({row}) FROM {table} WHERE {key} = ANY($1::text[]) AND {usable} GROUP BY 1",
                    storable,
                )
            )
            if self._schema.has_aliases and (others := [key for key in storable if key not in found]):
                query = """
                    SELECT unnest({aliases}), {row} FROM {table}
                    WHERE {aliases} && $1::text[] AND {usable} ORDER BY 2 DESC
                """
                found = dict(self._fetch(query, others)) | found
        return np.array([found.get(key, -1) for key in keys], np.int64)

    def keys_at(self, rows: Rows) -> list[str]:
        return self._cells_at(self._names["key"], rows)

    def aliases_at(self, rows: Rows) -> list[list[str]]:
        if not self._schema.has_aliases:
            return super().aliases_at(rows)
        return [aliases or [] for aliases in self._cells_at(self._names["aliases"], rows)]

    def column_at(self, name: str, rows: Rows) -> list[str]:
        cell = sql.SQL("to_jsonb({})" if name in self._schema.arrays else "{}").format(sql.Identifier(name))
        return self._cells_at(sql.SQL("coalesce({}::text, '')").format(cell), rows)

    def vectors_at(self, rows: Rows) -> Floats:
        cells = self._cells_at(sql.SQL("vector_send({})").format(self._names["vector"]), rows)
        if any(len(cell) != 4 + 4 * self._dim for cell in cells):
            raise StoreError(f"the vectors of {self.name} do not all have {self._dim} dimensions")
        return wire.decode(cells, self._dim).astype(np.float16 if self._schema.half_precision else np.float32)

    def search(self, searches: Sequence[Search], among: Rows | None = None) -> list[Hits]:
        with self.snapshot():
            answers = [None if among is not None else self._search_in_database(search) for search in searches]
            rest = [search for search, answer in zip(searches, answers) if answer is None]
            streamed = iter(super().search(rest, among) if rest else ())
        return [next(streamed) if answer is None else answer for answer in answers]

    def _search_in_database(self, search: Search) -> Hits | None:
        """Have SQL order the rows by an upper bound, then rescore the first ones until no later one could win."""
        projections = search.score.projections
        directions = [direction for projection in projections for direction in projection.directions]
        if len(search.score.steps) > _MOST_STEPS or not 0 < len(directions) <= _MOST_DIRECTIONS:
            return None
        try:
            bound = _upper_bound(search.score)
        except TooLong:
            return None
        products = ", ".join(f"{{vector}} <#> ${at + 1}::text::vector AS p{at}" for at in range(len(directions)))
        # OFFSET keeps each product from being worked out again wherever it is used.
        # No index can serve the order, so an HNSW index never drops a row.
        query = f"""
            SELECT number, CASE WHEN length {_SAFE_LENGTHS} THEN {bound} WHEN length > 0 THEN 2 END
            FROM (
                SELECT {{row}} AS number, vector_norm({{vector}}) AS length, {products}
                FROM {{table}} WHERE {{listed}} OFFSET 0
            ) products
            ORDER BY 2 DESC NULLS LAST LIMIT {{most}}
        """
        most = 2 * search.k + _SPARE_CANDIDATES
        while most <= _MOST_CANDIDATES:
            found = self._fetch(query, *map(wire.as_text, directions), most=sql.Literal(most))
            rows = np.array([row for row, value in found if value is not None], np.int64)
            hits = best_of(search, [Hits(rows, search.score.exact(self.vectors_at(rows)))])
            bar = hits.scores[-1] if len(hits.rows) == search.k else search.least
            if len(rows) < most or found[-1][1] < bar - 1e-12:
                return hits
            most *= 16
        return None


def _upper_bound(score: Score) -> str:
    """In terms of `length`, and of p0, p1 and so on, which pgvector gives as the negatives of the products."""
    projections = score.projections
    firsts = [0, *accumulate(len(projection.directions) for projection in projections)]

    def read(number: int, side: Side) -> Any:
        squares = " + ".join(f"p{at} * p{at}" for at in range(firsts[number], firsts[number + 1])) or "0"
        reading = f"-p{firsts[number]}" if projections[number].signed else f"sqrt({squares})"
        return Expression(f"({reading} / length)") + side * projections[number].float32_slack

    return cast(Expression, score.upper_bound(read)).text


def _close(connection: psycopg.Connection[Any], owner: int) -> None:
    # Closing it in a forked child would end the parent's session too.
    if os.getpid() == owner:
        connection.close()
