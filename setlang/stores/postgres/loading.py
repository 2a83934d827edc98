"""Creates a table from a feed: one transaction, with COPY."""

import json
import os
from itertools import chain
from typing import Any

import numpy as np
from psycopg import Connection, sql

from setlang.errors import StoreError, quoted
from setlang.files.guard import Replace, check_table
from setlang.stores.feed import Feed
from setlang.stores.postgres import wire
from setlang.stores.postgres.address import FIND_PGVECTOR, Address, as_stored
from setlang.stores.postgres.schema import ALIASES, written_columns


def write(feed: Feed, url: str, replace: Replace = Replace.NOTHING, *, in_place: bool = False) -> None:
    """`in_place` replaces only the rows, so that the table keeps its indexes, grants and policies."""
    address = Address(url)
    batches = iter(feed)
    first = next(batches)
    traits, has_aliases = feed.traits, False
    row, key, vector = (
        address.choices.get(role, usual)
        for role, usual in (("row", "setlang_row"), ("key", "word"), ("vector", "embedding"))
    )
    columns = {row: "int8", key: "text", vector: f"vector({first.vectors.shape[1]})", ALIASES: "text[]"}
    if taken := [name for name in traits.columns if name in columns]:
        raise StoreError(
            f"the rows already have a column {quoted(taken)}",
            "choose other names with &key=NAME and &vector=NAME",
        )
    if cut_short := [name for name in (*columns, *traits.columns) if as_stored(name) != name]:
        feed.remarks.add("cut the names of columns to the 63 bytes that PostgreSQL keeps", *cut_short)
    columns |= dict.fromkeys(traits.columns, "text")
    # Loading under another name keeps the old table readable meanwhile.
    *schema_name, name = address.choices["table"].split(".", 1)
    names: dict[str, sql.Composable] = {
        "table": address.table,
        "new": sql.Identifier(*schema_name, f"setlang_{os.urandom(6).hex()}"),
        "name": sql.Identifier(name),
        "row": sql.Identifier(row),
        "key": sql.Identifier(key),
        "aliases": sql.Identifier(ALIASES),
        "columns": sql.SQL(", ").join(sql.Identifier(column) + sql.SQL(f" {kind}") for column, kind in columns.items()),
        "comment": sql.Literal(json.dumps({"setlang": {"key": key, **traits.portable()}})),
    }

    with address.explained(), address.connect() as connection, connection.transaction():

        def run(statement: str) -> None:
            connection.execute(sql.SQL(statement).format(**names))

        if exists := address.identity(connection):
            check_table(exists, address.name, replace)
        filled = [column for column in columns if column != ALIASES]
        if in_place:
            _check_nothing_is_lost(connection, address, filled)
        run("CREATE EXTENSION IF NOT EXISTS vector")
        run(FIND_PGVECTOR)
        run("CREATE TABLE {new} ({columns})")
        count = 0
        with connection.cursor().copy(sql.SQL("COPY {new} FROM STDIN (FORMAT BINARY)").format(**names)) as copy:
            # Bytes pass through a binary COPY untouched, so they can carry pgvector's own form.
            copy.set_types(["int8", "text", "bytea", "text[]", *["text"] * len(traits.columns)])
            for batch in chain([first], batches):
                if unfit := [word for word in batch.keys if not wire.is_storable(word)]:
                    raise StoreError(f"PostgreSQL cannot hold the key {quoted(unfit[:1])}")
                with np.errstate(over="ignore"):
                    narrowed = batch.vectors.astype(np.float32)
                if not (np.isfinite(narrowed).all() and narrowed.any(axis=1).all()):
                    raise StoreError(
                        "some vectors are too large or too small for float32, which is all that pgvector holds"
                    )
                if batch.vectors.itemsize > 4:
                    feed.remarks.add("rounded the vectors to float32, which is all that pgvector holds")
                for at, (word, packed) in enumerate(zip(batch.keys, wire.encode(narrowed))):
                    aliases = batch.aliases[at] if batch.aliases else None
                    copy.write_row(
                        [count + at, word, packed, aliases or None, *(batch.cells[at] if batch.cells else ())]
                    )
                    has_aliases = has_aliases or bool(aliases)
                count += len(batch.keys)
        # Dropping or emptying the table waits for every reader, and later readers wait behind it.
        run("SET LOCAL lock_timeout = '30s'")
        if in_place:
            for column in traits.columns:
                names["column"] = sql.Identifier(column)
                run("ALTER TABLE {table} ADD COLUMN IF NOT EXISTS {column} text")
            names["filled"] = sql.SQL(", ").join(map(sql.Identifier, filled))
            # Unlike DELETE, this never cascades to the tables that refer to it.
            run("TRUNCATE {table}")
            run("INSERT INTO {table} ({filled}) SELECT {filled} FROM {new}")
            run("DROP TABLE {new}")
        else:
            if exists:
                run("DROP TABLE {table}")
            run("ALTER TABLE {new} RENAME TO {name}")
            run("ALTER TABLE {table} ADD PRIMARY KEY ({row})")
            # A hash index takes keys of any length, such as whole documents.
            run("CREATE INDEX ON {table} USING hash ({key})")
            run(
                "CREATE INDEX ON {table} USING gin ({aliases})"
                if has_aliases
                else "ALTER TABLE {table} DROP COLUMN {aliases}"
            )
        run("COMMENT ON TABLE {table} IS {comment}")
        run("ANALYZE {table}")


def _check_nothing_is_lost(connection: Connection[Any], address: Address, filled: list[str]) -> None:
    if others := [name for name in written_columns(connection, address) if name not in map(as_stored, filled)]:
        raise StoreError(
            f"{address.name} has columns that the source lacks, and new rows would lose them: {quoted(others)}",
            "add them to the source, or pass --force to replace the whole table",
        )
