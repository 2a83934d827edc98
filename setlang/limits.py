"""Bounds on input, each far above real use, so that runaway input is refused quickly."""

SOURCE_CHARACTERS = 5_000_000
NESTING = 200
INCLUDE_DEPTH = 32
INCLUDES = 10_000
FUNCTION_STEPS = 100_000
LIST_ITEMS = 10_000_000
# A list built in source text may outweigh its distinct items this many times, plus the allowance.
REPEAT_RATIO = 4
REPEAT_ALLOWANCE = 1_000_000
RANKED_ROWS = 5_000_000
SCORED_CELLS = 200_000_000
SEARCHED_CELLS = 200_000_000
PERMUTATIONS = 10_000_000
PERMUTED_WORDS = 1_000_000_000
MATCHED_TOKENS = 100_000

DIMENSIONS = 65_536
LINE_BYTES = 16 << 20
SHEET_CELLS = 200_000_000
SHARDS = 256

# An archive may unpack to the larger of these. Real vectors compress less than tenfold.
UNPACKED_BYTES = 32 << 20
UNPACKED_RATIO = 100
