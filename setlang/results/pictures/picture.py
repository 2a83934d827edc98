"""A finished picture, and the places that it can go."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from setlang.errors import SetlangError, warn
from setlang.files.paths import user_path
from setlang.files.writing import atomic
from setlang.results.values import Summary

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_FORMATS = ("png", "svg", "pdf")
_FALLBACK_FONTS = (
    "Noto Sans CJK JP",
    "Noto Sans Devanagari",
    "Hiragino Sans",
    "Microsoft YaHei",
    "Arial Unicode MS",
)


@contextmanager
def house_style(*, quiet: bool = False) -> Iterator[None]:
    """Settings for drawing, and one warning in place of one for each missing glyph."""
    import matplotlib
    from matplotlib.font_manager import get_font_names

    settings = {
        "font.family": ["DejaVu Sans", *(font for font in _FALLBACK_FONTS if font in get_font_names())],
        "font.size": 9,
        # A word with dollar signs in it is not a formula.
        "text.parse_math": False,
        "svg.fonttype": "none",
        "axes.spines.top": False,
        "axes.spines.right": False,
    }
    with matplotlib.rc_context(settings), warnings.catch_warnings(record=True) as caught:  # type: ignore[arg-type]
        warnings.simplefilter("always")
        yield
    if not quiet and any("missing from" in str(warning.message) for warning in caught):
        warn(
            "no installed font has some of these characters",
            "save as .svg, which a browser draws with its own fonts",
        )


class Picture:
    """`figure` is the matplotlib figure, and `file` is where it was last saved."""

    def __init__(self, figure: "Figure") -> None:
        self.figure = figure
        self.file: Path | None = None

    def _encoded(self, kind: str) -> bytes:
        stream = io.BytesIO()
        with house_style(quiet=kind == "svg"):
            self.figure.savefig(stream, format=kind, dpi=150)
        return stream.getvalue()

    def save(self, file: Path | str) -> None:
        file = user_path(file)
        if (kind := file.suffix[1:].lower()) not in _FORMATS:
            raise SetlangError(
                f"cannot tell a picture format from the name {file.name}",
                "end it in .png, .svg or .pdf",
                argument="file",
            )
        with atomic(file) as stream:
            stream.write(self._encoded(kind))
        self.file = file

    def show(self) -> None:
        """Open a window, and wait until it is closed."""
        from matplotlib import pyplot

        # Figures are made without pyplot, so that a library user's own are left alone; a window needs it.
        adopt: Any = lambda *_, **__: self.figure  # noqa: E731
        pyplot.figure(FigureClass=adopt)
        try:
            if self.figure.canvas.required_interactive_framework is None:
                raise SetlangError("there is no screen to open a window on", 'save the picture with file="name.png"')
            pyplot.show()
        finally:
            pyplot.close(self.figure)

    def _repr_png_(self) -> bytes:
        return self._encoded("png")

    def summary(self) -> Summary:
        return Summary([f"a picture, saved as {self.file}" if self.file else "a picture"], self.file and str(self.file))

    def __repr__(self) -> str:
        return f"<{self.summary().lines[0]}>"
