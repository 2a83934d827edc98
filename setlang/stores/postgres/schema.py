"""Finds out which columns of a table hold what."""

import json
from contextlib import suppress
from typing import Any, NamedTuple

import psycopg
from psycopg import sql

from setlang.errors import StoreError, quoted
from setlang.formats.options import Options
from setlang.formats.vectors.roles import SURE_KEY_NAMES, TEXT_KEY_NAMES
from setlang.stores.postgres.address import LANGCHAIN_TABLE, Address, as_stored
from setlang.stores.protocol import ROW_NUMBERS, Traits

ALIASES = "setlang_aliases"

_COLUMNS = """
    SELECT a.attname, t.typname, a.attnum = ALL(i.indkey) AND i.indisprimary, c.relkind, obj_description(c.oid)
    FROM pg_class c
    JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped
    JOIN pg_type d ON d.oid = a.atttypid
    JOIN pg_type t ON t.oid = coalesce(nullif(d.typbasetype, 0), d.oid)
    LEFT JOIN pg_index i ON i.indrelid = c.oid AND i.indisprimary
    WHERE c.oid = to_regclass(%s) ORDER BY a.attnum
"""
_WRITTEN_COLUMNS = """
    SELECT attname FROM pg_attribute
    WHERE attrelid = to_regclass(%s) AND attnum > 0 AND NOT attisdropped AND attgenerated = ''
"""
_COLLECTIONS = "langchain_pg_collection"
_INTEGERS = ("int2", "int4", "int8")


class Schema(NamedTuple):
    key: str
    vector: str
    # A column of distinct integers that orders the rows. Without one, their physical places do.
    row: str | None
    half_precision: bool
    has_aliases: bool
    traits: Traits
    arrays: frozenset[str]
    # The id of the one LangChain collection that is read.
    collection: str | None


def written_columns(connection: psycopg.Connection[Any], address: Address) -> list[str]:
    """Without those that the database generates."""
    return [name for (name,) in connection.execute(_WRITTEN_COLUMNS, [address.table.as_string(connection)])]


def inspect(connection: psycopg.Connection[Any], address: Address, options: Options) -> Schema:
    found = connection.execute(_COLUMNS, [address.table.as_string(connection)]).fetchall()
    if not found:
        raise StoreError(f'there is no table "{address.choices["table"]}" at {address.name}')
    types = {name: kind for name, kind, *_ in found}
    relation, comment = found[0][3:]

    def choose(role: str, wanted: str | None, fitting: list[str], likely: list[str]) -> str:
        candidates = likely if wanted is None else [name for name in fitting if name == as_stored(wanted)]
        if len(candidates) != 1:
            fault = (
                f"cannot tell which column is the {role}" if wanted is None else f'there is no {role} column "{wanted}"'
            )
            raise StoreError(
                f"{fault} in {address.name}",
                f"add &{role}=NAME, with one of: {quoted(fitting) or 'none fits'}",
            )
        return candidates[0]

    vectors = [name for name, kind in types.items() if kind in ("vector", "halfvec")]
    others = [name for name in types if name not in vectors and name != ALIASES]
    texts = [name for name in others if types[name] in ("text", "varchar", "bpchar", "citext")]
    integers = [name for name in others if types[name] in _INTEGERS]
    primary = [name for name, _, is_primary, *_ in found if is_primary]
    usual = [name for name in texts if name in SURE_KEY_NAMES] or [name for name in texts if name in TEXT_KEY_NAMES]

    remembered: dict[str, Any] = {}
    with suppress(ValueError, TypeError, KeyError):
        given = json.loads(comment)["setlang"]
        remembered = {**given, "key": given["key"]}
    vector = choose("vector", options.vector_column or address.choices.get("vector"), vectors, vectors)
    key = choose(
        "key",
        options.key_column or address.choices.get("key", remembered.get("key")),
        others,
        usual or texts or primary,
    )
    row = next((name for name in primary if name in integers), None)
    if "row" in address.choices or (row is None and relation not in "rm"):
        if not integers:
            raise StoreError(
                f"{address.name} has no column of distinct integers, which a view or a partitioned table needs"
            )
        row = choose("row", address.choices.get("row"), integers, [])
    unfit = sql.SQL("SELECT 1 FROM {0} WHERE {1} < 0 OR {1} >= {2} OR {1} IS NULL LIMIT 1")
    if row and connection.execute(unfit.format(address.table, sql.Identifier(row), ROW_NUMBERS)).fetchone():
        if "row" in address.choices or relation not in "rm":
            raise StoreError(f'the column "{row}" of {address.name} must hold integers from 0 to 2^62, with no nulls')
        row = None

    columns = [
        name for name in others if name != key and not (remembered and name == row) and types[name] != "tsvector"
    ]
    traits = Traits.from_dict(remembered)
    shown = [name for name in map(as_stored, traits.shown) if name in columns]
    traits = traits._replace(columns=columns, shown=shown)
    arrays = frozenset(name for name in columns if types[name].startswith("_"))
    collection = (
        _collection(connection, address) if "collection_id" in types or "collection" in address.choices else None
    )
    return Schema(key, vector, row, types[vector] == "halfvec", ALIASES in types, traits, arrays, collection)


def _collection(connection: psycopg.Connection[Any], address: Address) -> str | None:
    """LangChain keeps all its collections in one table, and their names in another beside it."""
    wanted = address.choices.get("collection")
    names = sql.Identifier(*address.choices["table"].split(".", 1)[:-1], _COLLECTIONS)
    ids: dict[str, str] = {}
    if connection.execute("SELECT to_regclass(%s)", [names.as_string(connection)]).fetchall()[0][0]:
        ids = dict(connection.execute(sql.SQL("SELECT name, uuid::text FROM {} ORDER BY 1").format(names)).fetchall())
    if wanted is None and (len(ids) < 2 or not address.choices["table"].endswith(LANGCHAIN_TABLE)):
        return None
    if wanted is None or wanted not in ids:
        fault = "holds several collections" if wanted is None else f'has no collection "{wanted}"'
        raise StoreError(f"{address.name} {fault}", f"add &collection=NAME, with one of: {quoted(list(ids)) or 'none'}")
    return ids[wanted]


def names_for(address: Address, schema: Schema) -> dict[str, sql.Composable]:
    """The pieces that every query is composed from."""
    vector = sql.Identifier(schema.vector) + sql.SQL("::vector" if schema.half_precision else "")
    key = sql.Identifier(schema.key)
    if schema.row is None:
        row: sql.Composable = sql.SQL("((ctid::text::point)[0]::int8 * 65536 + (ctid::text::point)[1]::int8)")
        chosen: sql.Composable = sql.SQL(
            "ctid = ANY(ARRAY(SELECT ('(' || n / 65536 || ',' || mod(n, 65536) || ')')::tid FROM unnest($1::int8[]) n))"
        )
    else:
        row = sql.Identifier(schema.row) + sql.SQL("::int8")
        chosen = sql.Identifier(schema.row) + sql.SQL(" = ANY($1::int8[])")
    listed = key + sql.SQL(" IS NOT NULL")
    if schema.collection is not None:
        listed += sql.SQL(" AND collection_id = {}").format(schema.collection)
    usable = sql.SQL("{} AND vector_norm({}) > 0").format(listed, vector)
    return {
        "table": address.table,
        "key": key + sql.SQL("::text"),
        "vector": vector,
        "row": row,
        "chosen": chosen,
        "listed": listed,
        "usable": usable,
        "aliases": sql.Identifier(ALIASES),
    }
