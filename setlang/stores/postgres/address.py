"""Splits a URL into a connection and a table, and turns the driver's errors into ours."""

from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import unquote

import psycopg
from psycopg import sql
from psycopg.conninfo import conninfo_to_dict

from setlang import deadline
from setlang.errors import StoreError
from setlang.passwords import without_passwords

LANGCHAIN_TABLE = "langchain_pg_embedding"
_OURS = ("table", "key", "vector", "row", "collection")
_FORM = "write postgresql://USER@HOST/DATABASE?table=NAME"
# Hosted databases often keep extensions in a schema that is not on the search path.
FIND_PGVECTOR = """
    SELECT set_config('search_path', current_setting('search_path') || ', ' || extnamespace::regnamespace, true)
    FROM pg_extension WHERE extname = 'vector'
"""
_IDENTITY = "SELECT to_regclass(%s)::oid, current_database(), pg_postmaster_start_time()"
_NAME_BYTES = 63


def as_stored(name: str) -> str:
    """PostgreSQL cuts a long name short."""
    return name.encode(errors="replace")[:_NAME_BYTES].decode(errors="ignore")


class Address:
    """`table`, and optionally `key`, `vector`, `row` and `collection`, are in the URL's query beside libpq's own."""

    def __init__(self, url: str) -> None:
        self.name = without_passwords(url).rstrip("?&")
        base, _, query = url.partition("?")
        settings = [item.partition("=") for item in query.split("&") if item]
        self.choices = {name: unquote(value) for name, _, value in settings if name in _OURS}
        theirs = "&".join("".join(item) for item in settings if item[0] not in _OURS)
        authority, _, database = base.partition("://")[2].partition("/")
        # libpq's complaints quote the URL, and it would take part of such a password for the host.
        try:
            if authority.count("@") > 1 or "@" in database or any("@" in name for name, _, _ in settings):
                raise ValueError
            self._settings: dict[str, Any] = conninfo_to_dict(f"postgresql://{authority}/{database}?{theirs}")
            if not str(self._settings.get("port", 0)).replace(",", "").isdigit():
                raise ValueError
        except (psycopg.Error, ValueError):
            raise StoreError(
                "this is not a valid PostgreSQL URL", _FORM, "percent-encode @ / ? % and spaces in a password"
            ) from None
        if "collection" in self.choices:
            self.choices.setdefault("table", LANGCHAIN_TABLE)
        if not self.choices.get("table") or "\0" in "".join(self.choices.values()):
            raise StoreError(f"{self.name} names no table", _FORM)
        self.table = sql.Identifier(*self.choices["table"].split(".", 1))

    def __repr__(self) -> str:
        return f"Address({self.name!r})"

    def connect(self) -> psycopg.Connection[Any]:
        # A pooler such as PgBouncer hands the session to others between transactions, so nothing may outlive one.
        settings = {"connect_timeout": 10, "client_encoding": "utf8", **self._settings}
        return psycopg.connect(**settings, autocommit=True, prepare_threshold=None)

    def identity(self, connection: psycopg.Connection[Any]) -> Hashable:
        """The same for every URL that reaches this table, or None if there is no table."""
        found = connection.execute(_IDENTITY, [self.table.as_string(connection)]).fetchall()[0]
        return found if found[0] else None

    @contextmanager
    def explained(self) -> Iterator[None]:
        try:
            yield
        except (psycopg.Error, UnicodeError) as error:
            deadline.check()
            reason = " ".join(str(error).split())
            lost = isinstance(error, psycopg.OperationalError)
            what = "no connection to" if lost else "an error from"
            raise StoreError(f"{what} {self.name}: {reason}", "the next query connects again" if lost else "") from None
