"""Recognises connection strings, and cuts their passwords out of any text, in time linear in its length."""

import re
from collections.abc import Iterator

_SCHEME = re.compile(r"\s*((?:jdbc:)?[a-z][a-z0-9+.-]{1,40})://", re.IGNORECASE)
# A URL that has been through `pathlib` has only one slash.
_DATABASE_URL = r"(?:postgres\w{0,9}|mysql|mariadb|mssql|mongodb|redis)(?:\+\w{1,20})?:/{1,2}"
_SETTING = r"(?<![\w/])(?:host|hostaddr|port|dbname|user|sslmode|service|server|database|uid|user id)"
_PASSWORD = r"(?<![\w?&])(?:sslpassword|password|pwd)"
_VALUE = r"""(?:'(?:[^'\\\n]|\\.)*+'?|(?:[^\s"\\]|\\.)++) ?"""

_TO_END_OF_STRING = re.compile(_DATABASE_URL + r'[^\s:/"]*+(:(?:[^"\\\n]|\\.)*+)', re.IGNORECASE)
_IN_URLS = [
    re.compile(r'://[^\s:/"]*+(:[^\s/"]*)@'),
    # A URL that was cut off in its password.
    re.compile(_DATABASE_URL + r'[^\s:/"]*+(:(?!\d+\b)[^\s"/@]++)(?=["\s]|$)', re.IGNORECASE),
    re.compile(r'(?<=[?&])((?:ssl)?password=[^&"\n]*&?)', re.IGNORECASE),
]
_STRING_OR_REST = re.compile(r'"(?:[^"\\\n]|\\.?)*+"?|[^"\n]++')
# Outside a string, `password = {secret, login}` is a statement, so it takes a setting beside it, and no brace.
_IN_STRING = [
    re.compile(pattern, re.IGNORECASE) for pattern in (rf'{_SETTING} *=|"{_PASSWORD} *=', rf"{_PASSWORD} *= *{_VALUE}")
]
_IN_REST = [re.compile(pattern, re.IGNORECASE) for pattern in (rf"{_SETTING}=", rf"{_PASSWORD} *= *+(?!\{{){_VALUE}")]
_CONNECTION_STRING = re.compile(
    rf"^\s*{_DATABASE_URL}|(?:^|[\s;]){_PASSWORD} *=|^\s*{_SETTING} *= *+[^\s;]*+[\s;]++{_SETTING} *=", re.IGNORECASE
)


def scheme_of(source: object) -> str | None:
    """The scheme of a URL, in lower case."""
    match = _SCHEME.match(source) if isinstance(source, str) else None
    return match[1].lower() if match else None


def is_address(text: str) -> bool:
    """Whether it is a URL, or settings such as `host=db password=x`, and so no path."""
    return scheme_of(text) is not None or _CONNECTION_STRING.search(text) is not None


def without_passwords(text: str, end: int | None = None) -> str:
    """The text, or its part before `end`, with every password cut out."""
    kept, position = [], 0
    end = len(text) if end is None else end
    for start, stop in sorted([*_in_urls(text), *_in_settings(text)]):
        kept.append(text[position : min(start, end)])
        position = max(position, stop)
    return "".join(kept) + text[position:end]


def _in_urls(text: str) -> Iterator[tuple[int, int]]:
    if ":/" not in text:
        return
    for match in _TO_END_OF_STRING.finditer(text):
        # Up to the last "@", since people paste passwords without percent-encoding them.
        if (length := match[1].rfind("@")) >= 0:
            yield match.start(1), match.start(1) + length
    for pattern in _IN_URLS:
        yield from (match.span(1) for match in pattern.finditer(text))


def _in_settings(text: str) -> Iterator[tuple[int, int]]:
    for piece in _STRING_OR_REST.finditer(text) if "=" in text else ():
        sign_of_settings, password = _IN_STRING if piece[0].startswith('"') else _IN_REST
        if sign_of_settings.search(text, *piece.span()):
            yield from (match.span() for match in password.finditer(text, *piece.span()))
