"""Growing lexicons from seeds."""
