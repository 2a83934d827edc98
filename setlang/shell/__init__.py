"""The command line, the REPL and the notebook magic."""
