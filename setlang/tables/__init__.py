"""Users' word lists, tables of text and LIWC dictionaries."""
