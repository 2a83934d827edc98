"""The subcommands of `setlang`."""
