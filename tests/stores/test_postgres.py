"""Needs a server with pgvector: set SETLANG_POSTGRES to the URL of a database that tests may fill.

SETLANG_PGBOUNCER is the same database behind PgBouncer, in transaction mode with a pool of one.
"""

import json
import os
import traceback
from pathlib import Path
from urllib.parse import quote
from uuid import UUID

import numpy as np
import pytest
from conftest import ROOT, assert_same_rankings, random_table

import setlang
from setlang import stores
from setlang.errors import StoreError, TimeLimitError
from setlang.files.guard import Replace
from setlang.formats.batch import Batch
from setlang.stores.conformance import StoreTests
from setlang.stores.feed import Feed

psycopg = pytest.importorskip("psycopg")
if not (URL := os.environ.get("SETLANG_POSTGRES")):
    pytest.skip("SETLANG_POSTGRES is not set", allow_module_level=True)

from setlang.stores.postgres import loading  # noqa: E402

WORDS, VECTORS = random_table(1500, 12)


@pytest.fixture(autouse=True)
def sql():
    with psycopg.connect(URL, autocommit=True) as connection:
        connection.execute("DROP SCHEMA IF EXISTS t CASCADE; CREATE SCHEMA t; CREATE EXTENSION IF NOT EXISTS vector")
        yield connection.execute


def loaded(words=WORDS, vectors=VECTORS, table="t.words"):
    loading.write(Feed("test", [Batch(words, vectors)]), f"{URL}?table={table}")
    return stores.open(f"{URL}?table={table}")


class TestImported(StoreTests):
    def make_store(self, words, vectors, folder):
        return loaded(words, vectors)


class TestWithoutPrimaryKey(StoreTests):
    def make_store(self, words, vectors, folder):
        loaded(words, vectors)
        with psycopg.connect(URL) as connection:
            connection.execute("CREATE TABLE t.bare AS SELECT word, embedding FROM t.words ORDER BY setlang_row")
        return stores.open(f"{URL}?table=t.bare")


def test_rankings_survive_an_index_nulls_and_zeros(sql):
    store = loaded()
    sql("CREATE INDEX ON t.words USING hnsw (embedding vector_ip_ops)")
    sql(
        "INSERT INTO t.words VALUES (2000, 'null', NULL), (2001, 'zero', array_fill(0, '{12}')), "
        "(2002, NULL, array_fill(1, '{12}'))"
    )
    assert_same_rankings(store, stores.from_array(WORDS, VECTORS))
    assert "zero" not in store


def test_only_the_top_rows_travel(monkeypatch):
    store, fetched = loaded(), []
    vectors_at = store.vectors_at
    monkeypatch.setattr(store, "vectors_at", lambda rows: fetched.append(len(rows)) or vectors_at(rows))
    setlang.Evaluator(store).eval('nearest({w1, w2}); nearest(~{w3}); nearest(vec("w4"))')
    assert sum(fetched) < 300


def test_changes_are_seen(sql):
    ev, changed = setlang.Evaluator(loaded()), VECTORS.copy()
    ev.eval("A = {w1, w2}; nearest(A); nearest(soft(A))")
    changed[1] = VECTORS[77]
    sql("UPDATE t.words SET embedding = (SELECT embedding FROM t.words WHERE word = 'w77') WHERE word = 'w1'")
    sql("DELETE FROM t.words WHERE word = 'w1499'")
    expected = setlang.Evaluator(stores.from_array(WORDS[:-1], changed[:-1]))
    for query in ("nearest(A)", "nearest(soft(A))"):
        assert ev.eval(query) == expected.eval(f"A = {{w1, w2}}; {query}")


def test_names_and_words_stay_text(sql):
    sql('CREATE TABLE t."a""; --%s{}" ("k%s" text, note text, "v $1" halfvec(2), n int)')
    sql(
        """INSERT INTO t."a""; --%s{}" VALUES ('x''); --', 'one', '[1,0]', 1), ('y', 'two', '[1,1]', 2),
        ('z', NULL, '[0,1]', 3)"""
    )
    url = f"{URL}?table=" + quote('t.a"; --%s{}')
    with pytest.raises(StoreError, match="&key=NAME"):
        stores.open(url)
    ev = setlang.Evaluator(f"{url}&key={quote('k%s')}")
    found = ev.eval('nearest({$w}, among=where("n", max=2), show="note")', {"w": "x'); --"})
    assert found.to_records() == [{"word": "y", "score": pytest.approx(0.5**0.5), "note": "two"}]


def test_queries_cannot_write(sql):
    loaded()
    sql("CREATE SEQUENCE t.counter; CREATE VIEW t.v AS SELECT * FROM t.words WHERE nextval('t.counter') > 0")
    with pytest.raises(StoreError, match="read-only"):
        stores.open(f"{URL}?table=t.v&row=setlang_row")


def test_a_lost_connection_is_an_error_once(sql):
    ev = setlang.Evaluator(loaded())
    expected = ev.eval("nearest({w1})")
    sql(
        "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity "
        "WHERE pid <> pg_backend_pid() AND datname = current_database()"
    )
    with pytest.raises(StoreError, match="no connection"):
        ev.eval("nearest({w1})")
    assert ev.eval("nearest({w1})") == expected


@pytest.mark.parametrize(
    "form",
    [
        "me:hunter2@{}?table=t",
        "me:hun@ter2@{}?table=t",
        "me:hun/ter2@{}?table=t",
        "me:%hunter2@{}",
        "me@{}?password=hunter2&table=t",
    ],
)
def test_passwords_never_appear(ev, form):
    with pytest.raises(StoreError) as caught:
        ev.eval('use "postgresql://' + form.format(URL.partition("@")[2]) + '"')
    shown = "".join(traceback.format_exception(caught.value)) + repr(caught.value) + repr(caught.value.span)
    assert "ter2" not in shown


def test_import_is_one_transaction_and_never_overwrites_unasked(cli, sql):
    url = f"{URL}?table=t.words"
    assert cli("import", ROOT / "tests/data/format-1.setv", "-o", url)[0] == 0
    Path("v.txt").write_text("a 1.0 2.0\n")
    assert "already exists" in cli("import", "v.txt", "-o", url)[2]

    def failing():
        yield Batch(["a"], np.ones((1, 2), np.float32))
        raise StoreError("cut short")

    with pytest.raises(StoreError, match="cut short"):
        loading.write(Feed("test", failing()), url, replace=Replace.OUTPUTS)
    assert sql("SELECT count(*) FROM pg_tables WHERE schemaname = 't'").fetchone() == (1,)
    assert cli("import", url, "-o", "copy.setv")[0] == 0
    original = setlang.Evaluator(ROOT / "tests/data/format-1.setv")
    for copy in map(setlang.Evaluator, (url, "copy.setv")):
        assert copy.eval("nearest({lutra})").to_records() == original.eval("nearest({lutra})").to_records()
        assert copy.store.traits.encoder == "some/model"


@pytest.mark.parametrize("offset", [-700, 2**62])
def test_any_primary_key_will_do(sql, offset):
    loaded()
    sql(f"CREATE TABLE t.own AS SELECT setlang_row + {offset} AS id, word, embedding FROM t.words ORDER BY 1")
    sql("ALTER TABLE t.own ADD PRIMARY KEY (id)")
    assert_same_rankings(stores.open(f"{URL}?table=t.own"), stores.from_array(WORDS, VECTORS))


@pytest.mark.parametrize("limit", [[], ["--limit", 5]])
def test_a_table_is_not_imported_onto_itself(cli, limit):
    loaded()
    other_spelling = URL.replace("postgresql:", "postgresql+psycopg:") + "?connect_timeout=9&table=t.words"
    status, _, errors = cli("import", f"{URL}?table=t.words", "-o", other_spelling, "--force", *limit)
    assert status == 1 and "read as a source" in errors
    assert len(stores.open(other_spelling)) == len(WORDS)


def test_names_past_63_bytes(cli):
    name = quote("é" * 40)
    url = f"{URL}?table=t.{name}&key={name}&vector=v{name}"
    assert "63 bytes" in cli("import", ROOT / "examples/birds.txt", "-o", url)[2]
    for form in (url, url.partition("&")[0]):
        assert "heron" in stores.open(form)


def test_a_timeout_reaches_the_server(sql):
    loaded()
    sql("CREATE VIEW t.slow AS SELECT * FROM t.words WHERE pg_sleep(setlang_row) IS NOT NULL")
    ev = setlang.Evaluator(f"{URL}?table=t.words", timeout=1)
    sql("ALTER TABLE t.words RENAME TO fast; ALTER VIEW t.slow RENAME TO words")
    with pytest.raises(TimeLimitError):
        ev.eval("nearest({w100})")


def test_behind_a_pooler_nothing_outlives_a_transaction(sql, cli):
    if not (pooled := os.environ.get("SETLANG_PGBOUNCER")):
        pytest.skip("SETLANG_PGBOUNCER is not set")
    # Where hosted databases keep it: off the search path.
    sql("ALTER EXTENSION vector SET SCHEMA t")
    url = f"{pooled}?table=t.words"
    loading.write(Feed("test", [Batch(WORDS, VECTORS)]), url)
    # The pool has one connection, so all of these clients share a session.
    with psycopg.connect(pooled, autocommit=True, prepare_threshold=None) as neighbour:
        for store in (stores.open(url), stores.open(url)):
            assert_same_rankings(store, stores.from_array(WORDS, VECTORS))
            assert neighbour.execute("SHOW search_path").fetchone() == ('"$user", public',)
            assert neighbour.execute("SELECT * FROM pg_prepared_statements").fetchall() == []
            neighbour.execute("DISCARD ALL")


def test_soft_is_scored_in_the_database(monkeypatch):
    ev, fetched = setlang.Evaluator(loaded()), []
    ev.eval("nearest(soft({w9}))")
    vectors_at = ev.store.vectors_at
    monkeypatch.setattr(ev.store, "vectors_at", lambda rows: fetched.append(len(rows)) or vectors_at(rows))
    queries = "nearest(soft(({w1, w2} | {w3}) & {w5} & ~{w4}))", "nearest(~soft({w1}) | {w2} & soft({w6}))"
    local = setlang.Evaluator(stores.from_array(WORDS, VECTORS))
    assert [ev.eval(query) for query in queries] == [local.eval(query) for query in queries]
    assert sum(fetched) < 300


NOTES = ["the violin needs new strings", "we baked bread and made soup", "the bank raised the mortgage rate"]
NOTE_VECTORS = stores.from_texts(NOTES, "starter").vectors(NOTES)


def test_langchains_table(sql):
    sql("CREATE TABLE t.langchain_pg_collection (uuid uuid PRIMARY KEY, name varchar, cmetadata json)")
    sql(
        "CREATE TABLE t.langchain_pg_embedding "
        "(id varchar PRIMARY KEY, collection_id uuid, embedding vector, document varchar, cmetadata jsonb)"
    )
    for number, (name, vectors) in enumerate({"wide": NOTE_VECTORS, "narrow": np.eye(3)}.items()):
        sql("INSERT INTO t.langchain_pg_collection VALUES (%s, %s)", [UUID(int=number), name])
        for row, (text, vector) in enumerate(zip(NOTES, vectors.tolist())):
            values = [f"{name}-{row}", UUID(int=number), str(vector), text, json.dumps({"page": row})]
            sql("INSERT INTO t.langchain_pg_embedding VALUES (%s, %s, %s, %s, %s)", values)
    url = f"{URL}?table=t.langchain_pg_embedding"
    with pytest.raises(StoreError, match=r'(?s)collection=NAME.*"narrow", "wide"'):
        stores.open(url)
    assert stores.open(f"{url}&collection=narrow").dim == 3
    ev = setlang.Evaluator(f"{url}&collection=wide", encoder="starter")
    assert ev.eval('search({"music"}, k=1)')["id"] == ["wide-0"]
    assert ev.eval('nearest({"loan"}, k=1)').words == NOTES[2:]
    assert ev.eval('search({"music"}, among=where("page", 1))').words == NOTES[1:2]


def test_llamaindexs_table_and_columns_of_other_types(sql):
    sql(
        "CREATE TABLE t.data_notes (id bigserial PRIMARY KEY, text varchar, metadata_ json, node_id varchar, "
        "embedding vector(300), tags text[], added timestamptz)"
    )
    for row, (text, vector) in enumerate(zip(NOTES, NOTE_VECTORS.tolist())):
        values = [
            text,
            json.dumps({"file_name": f"{row}.md"}),
            str(row),
            str(vector),
            ["a b", str(row)],
            f"202{row}-06-01",
        ]
        sql("INSERT INTO t.data_notes VALUES (DEFAULT, %s, %s, %s, %s, %s, %s)", values)
    ev = setlang.Evaluator(f"{URL}?table=t.data_notes", encoder="starter")
    for source in (
        'where("file_name", "1.md")',
        'where("tags", "a b") & where("tags", 1)',
        'where("added", "2021-06")',
    ):
        assert ev.eval(f'search({{"music"}}, among={source})').words == NOTES[1:2]


def test_llamaindexs_rows_were_embedded_under_their_metadata(sql):
    sql("CREATE TABLE t.data_notes (id bigserial PRIMARY KEY, text varchar, metadata_ jsonb, embedding vector(300))")
    path = "/archive/zoology/chemistry/volcano/parliament/football/submarine/algebra/glacier/cathedral/vaccine/orbit"
    node = {"metadata": {"file_path": path, "file_size": 9}, "excluded_embed_metadata_keys": ["file_size"]}
    for text in NOTES:
        embedded = f"file_path: {path}\n\n{text}"
        vector = str(stores.from_texts([embedded], "starter").vectors([embedded])[0].tolist())
        metadata = json.dumps({"_node_content": json.dumps(node)})
        sql("INSERT INTO t.data_notes VALUES (DEFAULT, %s, %s, %s)", [text, metadata, vector])
    assert (
        setlang.Evaluator(f"{URL}?table=t.data_notes", encoder="starter").eval("search({music})").words[0] == NOTES[0]
    )


def test_embedding_again_keeps_what_was_added_to_the_table(cli, sql):
    embed = "embed", "items.csv", "--column", "title", "--encoder", "starter", "-o", f"{URL}?table=t.items"
    Path("items.csv").write_text(f"id,title\n1,{'A red coat. ' * 60}\n2,big dog\n")
    cli(*embed)
    sql("ALTER TABLE t.items ADD COLUMN terms tsvector GENERATED ALWAYS AS (to_tsvector('english', word)) STORED")
    sql("CREATE INDEX mine ON t.items (id)")
    sql("ALTER TABLE t.items ENABLE ROW LEVEL SECURITY")
    Path("items.csv").write_text("id,title,price\n2,big dog,5\n3,small cat,4\n")
    assert cli(*embed)[0] == 0
    assert sql("SELECT word, price FROM t.items").fetchall() == [("big dog", "5"), ("small cat", "4")]
    secured = "SELECT relrowsecurity, to_regclass('t.mine') IS NOT NULL FROM pg_class WHERE oid = 't.items'::regclass"
    assert sql(secured).fetchall() == [(True, True)]
    sql("ALTER TABLE t.items ADD COLUMN note text DEFAULT 'kept'")
    assert 'would lose them: "note"' in cli(*embed)[2]
    assert sql("SELECT DISTINCT note FROM t.items").fetchall() == [("kept",)]
    assert cli(*embed, "--force")[0] == 0


def test_documents_rank_as_in_a_file_and_are_brought_up_to_date(cli):
    url, query = f"{URL}?table=t.notes", 'search({"dinner"} | {"yeast"})'
    for destination in (url, url, "notes.setv"):
        assert cli("embed", ROOT / "examples/notes", "--encoder", "starter", "-o", destination)[0] == 0
    assert setlang.Evaluator(url).eval(query).to_records() == setlang.Evaluator("notes.setv").eval(query).to_records()
