"""Runs the file readers, with progress."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from setlang import progress
from setlang.formats.entries import Context
from setlang.formats.options import Options
from setlang.formats.vectors.detect import read_path
from setlang.formats.vectors.exported import exported_traits
from setlang.stores.feed import Feed
from setlang.stores.protocol import Traits


@contextmanager
def file_feed(path: Path, options: Options) -> Iterator[tuple[Feed, Context]]:
    """The rows of a file or folder, and the context that notes which files were read for them."""
    with progress.bar(f"reading {path.name}", path.stat().st_size if path.is_file() else None, "B") as advance:
        context = Context(options, advance)
        with closing(read_path(path, context)) as batches:
            traits = Traits.from_dict(exported_traits(path))
            # Documents may share a text.
            unique = traits.encoder is None
            yield (
                Feed(str(path), batches, remarks=context.remarks, limit=options.limit, traits=traits, unique=unique),
                context,
            )
