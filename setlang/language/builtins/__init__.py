"""The builtins, a module for each topic. Importing a module declares its functions."""

from importlib import import_module

from setlang.language.functions import BUILTINS

for _topic in (
    "association",
    "explanations",
    "files",
    "pictures",
    "scoring",
    "search",
    "sets",
    "stores",
    "tables",
    "texts",
    "vectors",
):
    import_module(f"{__name__}.{_topic}")

__all__ = ["BUILTINS"]
