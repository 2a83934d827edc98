"""What a reader has dropped or assumed."""

from setlang.errors import counted, quoted, warn

_EXAMPLES = 5


class Remarks:
    """Gathers them into one message for each kind."""

    def __init__(self) -> None:
        self._kinds: dict[str, tuple[int, list[str]]] = {}

    def add(self, kind: str, *rows: str) -> None:
        count, examples = self._kinds.get(kind, (0, []))
        self._kinds[kind] = (count + len(rows), [*examples, *rows][:_EXAMPLES])

    def messages(self) -> list[str]:
        messages = []
        for kind, (count, examples) in self._kinds.items():
            more = ", ..." if count > len(examples) else ""
            messages.append(f"{kind} ({counted(count, 'row')}: {quoted(examples)}{more})" if count else kind)
        return messages

    def warn(self, label: object) -> None:
        for message in self.messages():
            warn(f"{label}: {message}")
