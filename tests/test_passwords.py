import os
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import setlang
from setlang.passwords import is_address, without_passwords

# Each names a folder that does not exist as its host, so nothing is ever connected to.
ADDRESSES = [
    "postgresql://me:s3cret@%2Fnowhere/db?table=t",
    "postgresql+psycopg://me:s3cret@%2Fnowhere/db?table=t",
    " postgres://me:s3c/ret@%2Fnowhere/db",
    "jdbc:postgresql://me:s3cret@%2Fnowhere/db?table=t",
    "jdbc:postgresql://%2Fnowhere/db?user=me&password=s3cret",
    "mysql://me:s3c/ret@%2Fnowhere/db",
    "password=s3cret user=me host=/nowhere",
    "host=/nowhere password = 'a s3cret'",
    "Server=/nowhere;Uid=me;Pwd=s3cret;",
    "password=s3cret",
]
COMMANDS = [
    ["{}"],
    ["export", "b.txt", "-o", "{}"],
    ["import", "b.txt", "-o", "{}"],
    ["import", "{}"],
    ["embed", "{}"],
    ["similarity", "{}"],
    ["evaluate", "sts", "{}"],
    ["--vectors", "{}", "-e", "1"],
    ["--vectors", "b.txt", "--words", "{}", "-e", "1"],
    ["--encoder", "{}", "-e", 'score(["a"], ["a"])'],
    ["-e", "read($u)", "--param", "u={}"],
    ["-e", 'use "{}"'],
    ["-e", 'include "{}"'],
    ["-e", 'save(["a"], "{}")'],
    ["-e", 'u = "{}" oops'],
]


@pytest.mark.parametrize("address", ADDRESSES)
def test_no_command_shows_a_password_or_names_a_file_after_it(cli, address):
    Path("b.txt").write_text("a 1.0 0.5\nb 0.5 1.0\n")
    for command in COMMANDS:
        status, output, errors = cli(*(part.format(address) for part in command))
        assert status and "s3c" not in output + errors, command
    assert os.listdir() == ["b.txt"]


@pytest.mark.parametrize("address", ADDRESSES)
def test_the_repl_keeps_and_lists_no_password(address, capsys):
    from setlang.shell.repl import commands, loop, prompt

    repl, line = loop.Repl(setlang.Evaluator(io=True), {}, "table"), f'u = "{address}"; def f(a="{address}") = a'
    repl.execute(line)
    commands.dispatch(repl, ":names")
    commands.dispatch(repl, ":save work.setq")
    prompt._history().append_string(line)
    kept = [Path(name).read_text() for name in ("work.setq", os.environ["SETLANG_HISTORY"])]
    assert all("u " in text and "s3c" not in text for text in [*kept, capsys.readouterr().out])


@pytest.mark.parametrize(
    "text",
    [
        "user = {admin}; password = {secret, login}",
        "user={admin}; password={secret}",
        'score("my password=hunter2 is weak", S)',
        "postgresql://me@localhost:5432/db?table=t",
        "https://example.org/a:b",
    ],
)
def test_other_text_is_left_alone(text):
    assert without_passwords(text) == text


@pytest.mark.parametrize("name", ["host=a/part-0.parquet", "user=5/port=2/x.csv", "C://data.csv", "passwords.txt"])
def test_paths_are_not_addresses(name):
    assert not is_address(name)


@pytest.mark.parametrize("piece", ["postgres://a:", "://a:", "host=a password='", "?password", '"\\', "user= ", " "])
def test_a_long_line_is_no_trouble(piece):
    # In quadratic time, this would take hours.
    text = piece * 200_000
    assert len(without_passwords(text)) <= len(text) and is_address("x " + text) == ("password=" in piece)


@given(st.text(st.characters(codec="utf-8", exclude_characters='"\\\n'), min_size=1))
def test_any_password_is_cut_from_a_url(password):
    assert without_passwords(f'use "postgresql://me:{password}@db/x"').startswith('use "postgresql://me@')
