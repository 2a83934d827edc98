"""The review loop's screen and keys."""

from prompt_toolkit.application import Application
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.layout import FormattedTextControl, Layout, Window

from setlang.errors import SetlangError
from setlang.escaping import printable
from setlang.lexicon.review import Review, Suggestion

_UPCOMING = 6


def _forms(suggestion: Suggestion) -> str:
    return printable(", ".join(suggestion.words))


def _screen(review: Review, last: str) -> StyleAndTextTuples:
    current = next(iter(review.suggestions), None)
    return [
        (
            "",
            printable(
                f"{len(review.accepted)} accepted, {len(review.rejected)} rejected, saved in {review.path}   {last}"
            )
            + "\n\n",
        ),
        (
            "bold",
            f"  {_forms(current)}  {current.score:.2f}\n" if current else "  There are no more suggestions.\n",
        ),
        *(("ansibrightblack", f"  {_forms(one)}\n") for one in review.suggestions[1 : 1 + _UPCOMING]),
        ("", "\n"),
        ("reverse", " y accept   n reject   s skip   u undo   q stop "),
    ]


def run_review(review: Review) -> None:
    bindings, last = KeyBindings(), ""

    @bindings.add("y")
    @bindings.add("n")
    @bindings.add("s")
    @bindings.add("u")
    def decide(event: KeyPressEvent) -> None:
        nonlocal last
        action, verb = {
            "y": (review.accept, "accepted"),
            "n": (review.reject, "rejected"),
            "s": (review.skip, "skipped"),
            "u": (review.undo, "took back"),
        }[event.data]
        try:
            words = action()
            last = f"({verb} {', '.join(words)})" if words else ""
        except SetlangError as error:
            event.app.exit(exception=error)

    @bindings.add("q")
    @bindings.add("c-c")
    @bindings.add("c-d")
    def stop(event: KeyPressEvent) -> None:
        event.app.exit()

    window = Window(FormattedTextControl(lambda: _screen(review, last), show_cursor=False), dont_extend_height=True)
    Application[None](Layout(window), key_bindings=bindings, erase_when_done=True).run()
