"""The builtins, a module for each topic. Importing a module declares its functions."""

from setlang.language.builtins import association, explanations, files, pictures, search, sets, texts, vectors
from setlang.language.functions import BUILTINS

__all__ = ["BUILTINS", "association", "explanations", "files", "pictures", "search", "sets", "texts", "vectors"]
