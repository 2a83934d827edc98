"""The REPL, in a real pseudo-terminal."""

import os
import sys
import time
from pathlib import Path

import pexpect
import pyte
import pytest
from conftest import process

from setlang.shell.repl.loop import FIRST_QUERY

pytest.importorskip("termios", reason="needs a pty")


class Terminal:
    def __init__(self, *arguments, rows=60, **env):
        self.screen = pyte.Screen(100, rows)
        self._stream = pyte.Stream(self.screen)
        env = os.environ | {"TERM": "xterm", "PAGER": "sed s/^/paged:/", "LC_ALL": "C.UTF-8", **env}
        self.child = pexpect.spawn(
            sys.executable, ["-m", "setlang", *arguments], env=env, encoding="utf-8", dimensions=(rows, 100)
        )
        self.child.delaybeforesend = None
        self.screen.write_process_input = self.child.send
        self.wait_for_prompt()

    @property
    def text(self):
        return "\n".join(line.rstrip() for line in self.screen.display)

    def wait(self, condition):
        deadline = time.monotonic() + 30
        while not (condition() if callable(condition) else condition in self.text):
            assert time.monotonic() < deadline, self.text
            try:
                self._stream.feed(self.child.read_nonblocking(65536, 0.05))
            except pexpect.TIMEOUT:
                continue

    def wait_for_prompt(self):
        self.wait(
            lambda: self.screen.display[self.screen.cursor.y].rstrip() == "setq>" and "Ctrl-D leaves" in self.text
        )

    def enter(self, line, expected=""):
        """Type a line on a cleared screen, and wait for the next prompt."""
        self.child.send("\x0c")
        self.wait(lambda: self.screen.cursor.y == 0)
        self.child.send(line + "\r")
        self.wait(lambda: self.screen.cursor.y > 0 and expected in self.text)
        self.wait_for_prompt()
        return self.text


@pytest.fixture
def terminal():
    opened = []
    yield lambda *arguments, **options: opened.append(Terminal(*arguments, **options)) or opened[-1]
    for one in opened:
        one.child.close(force=True)


def test_the_first_minute(terminal):
    repl = terminal()
    assert FIRST_QUERY in repl.text and "the starter vectors" in repl.text
    assert "███" in repl.enter(FIRST_QUERY, "iphone")
    assert {cell.fg for row in repl.screen.buffer.values() for cell in row.values()} >= {"cyan", "green"}
    repl.enter("rank(span(_)) + 100", "110")
    repl.enter("help", ":save")
    repl.enter(":help &", "Try: nearest(")
    repl.enter(":store", "dimensions")
    repl.enter(":time {red, blue} & {pink, plum}", "degrees apart")
    assert " ms" in repl.text
    repl.child.sendeof()
    repl.child.expect(pexpect.EOF)
    assert repl.child.wait() == 0


def test_unfinished_input_and_pasting(terminal):
    repl = terminal()
    assert " ...> " in repl.enter("rank({king,\rman} |\r{boy}) * 11", "33")
    repl.enter("\x1b[200~A = {king}\n\n# note\nB = A | {man}\nrank(B) * 21\n\x1b[201~", "42")
    repl.enter("rank({king\r\r", "never closed")


def test_errors_and_interrupts_keep_the_names(terminal):
    os.mkfifo("stuck.setq")
    repl = terminal()
    repl.enter("A = {king, man}")
    repl.enter("A = {kign}", "did you mean king")
    for busy in ('include "stuck.setq"', "B = nearest([" + "~A, " * 400 + "A], k=9999)"):
        repl.enter("")
        repl.child.send(f'"started" == ""; \x1b[200~{busy}\x1b[201~\r')
        repl.wait("false")
        repl.child.sendintr()
        repl.wait("interrupted")
        repl.wait_for_prompt()
    repl.enter("rank(A) * 50", "100")
    repl.enter(":names", "{king, man}")
    repl.enter(":reset A", "takes nothing")
    repl.enter("\x1b[200~setq> 6 * 7\n:names\x1b[201~", "{king, man}")
    repl.enter(":reset")
    repl.enter("A", "unknown name A")


def test_completion_and_signatures(terminal):
    repl = terminal()
    repl.child.send("nearest({grandfa")
    repl.wait("grandfather")
    repl.wait("nearest(S, k=10")
    repl.child.send("\t\r}, k=1)\r")
    repl.wait("█")


def test_history_persists_without_passwords(terminal):
    repl = terminal()
    repl.enter("1234 + 4321", "5555")
    repl.enter('use "postgresql://me:hunter2@127.0.0.1:1/db?table=t"', "error:")
    assert repl.text.count("hunter2") == 1, "only where it was typed"
    assert "hunter2" not in Path(os.environ["SETLANG_HISTORY"]).read_text()
    later = terminal()
    later.child.send("123")
    later.wait("1234 + 4321")
    later.child.send("\x15\x12432")
    later.wait("I-search")
    later.child.send("\r\r")
    later.wait("5555")


def test_no_colour_and_paging(terminal):
    repl = terminal(rows=20, NO_COLOR="1")
    repl.enter("nearest({king}, k=3)", "queen")
    assert {cell.fg for row in repl.screen.buffer.values() for cell in row.values()} == {"default"}
    repl.enter("nearest({king}, k=50)", "paged:")


def test_saved_work_replays_from_another_folder(terminal):
    Path("out").mkdir()
    Path("v.txt").write_text("a 1.0 0.0 0.0\nb 1.0 1.0 0.0\nc 1.0 1.0 1.0\n")
    Path("seeds.txt").write_text("b\n")
    Path("start.setq").write_text("A = {$first}\n")
    repl = terminal("-i", "start.setq", "--vectors", "v.txt", "--param", "first=a")
    repl.enter('F = "seeds.txt"; F = read(F); A = A | span(F); nearest(A); {oops}', "unknown word")
    repl.enter("words(_)", '["c"]')
    repl.enter(":save start.setq", "already exists")
    repl.enter(":save out/work", "replay it")
    done = process("work.setq", cwd="out", text=True)
    assert (done.stdout.split(), done.stderr) == (["word", "score", "c", "0.816", '["c"]'], "")


def test_review_saves_each_key(terminal, ev):
    repl = terminal()
    repl.child.send(":review {layoffs, debt, rent} d.csv\r")
    repl.wait("0 accepted")
    for key, shown in (("y", "(accepted "), ("n", "(rejected "), ("u", "(took back ")):
        repl.child.send(key)
        repl.wait(shown)
        assert any(ev.eval('read("d.csv", column="rejected")')) == (key == "n")
    repl.child.send("q")
    repl.wait("note:")
    repl.wait_for_prompt()
    repl.enter("span(reviewed)", ev.eval('read("d.csv", column="accepted")')[0])
