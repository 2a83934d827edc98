"""The Lark grammar of setlang, packaged as data."""
