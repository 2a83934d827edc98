"""setlang inside a Python program."""

import setlang

ev = setlang.Evaluator()
ev.eval("Male = {king, man, son, father, brother}")

# Parameters are bound after parsing, so a user's text is never read as code.
print(ev.eval("nearest({$seeds} | Male, k=$k)", params={"seeds": ["aunt", "niece"], "k": 3}))

# Python's operators build the same lazy plans.
people = (ev["Male"] | ev.set(["queen", "woman"])) & ~ev.set(["king", "queen"])
for word, score in people.nearest(k=3):
    print(f"{word}: {score:.2f}")
print(people.rank, round(people.membership("dad"), 2))


@ev.register
def longer_than(words: list[str], letters: int = 6) -> list[str]:
    """The words with more than so many letters."""
    return [word for word in words if len(word) > letters]


print(ev.eval("longer_than(nearest(Male, k=20))"))
