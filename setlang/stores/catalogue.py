"""Published vectors that `setlang fetch` downloads."""

from pathlib import Path
from typing import NamedTuple

from setlang import progress
from setlang.errors import StoreError, did_you_mean
from setlang.files.paths import cache_folder, explained


class Download(NamedTuple):
    description: str
    url: str
    megabytes: int
    licence: str
    sha256: str
    member: str | None = None

    @property
    def path(self) -> Path:
        return cache_folder() / "downloads" / self.url.rpartition("/")[2]


_GLOVE = "https://huggingface.co/stanfordnlp/glove/resolve/1db2080b2d94def6e5b0386a523102f9d8849e9d"
_SPACY = "https://github.com/explosion/spacy-models/releases/download/{0}-3.8.0/{0}-3.8.0-py3-none-any.whl"
_SPACY_MODELS = {
    "en_core_web_lg": ("English", 401, "MIT", "293e9547a655b25499198ab15a525b05b9407a75f10255e405e8c3854329ab63"),
    "de_core_news_lg": ("German", 568, "MIT", "36fda650e476b54d5e87803635e36dadd1e8e034c4b5962088586d684f4c9fed"),
    "fr_core_news_lg": ("French", 572, "LGPL-LR", "da5bf7fc860af64293d88638b4416b3de3a29005b785bfff67d09b06c77345de"),
    "es_core_news_lg": ("Spanish", 568, "GPL 3", "7c6c212715a12f31aacde3361754436945ff7376fb24cde57d0c277c9c9b050b"),
    "pt_core_news_lg": (
        "Portuguese",
        568,
        "CC BY-SA 4.0",
        "2561c9a72a938d37141e9694e1a36d25061a44ce7e4f3bad2d3fa3bb836191af",
    ),
    "ru_core_news_lg": ("Russian", 513, "MIT", "90bd584be86772b647e1b15cdc62e09d3a7182284ee23da95e19c2bf71aa0189"),
}

CATALOGUE = {
    **{
        name: Download(f"spaCy's large {language} table", _SPACY.format(name), megabytes, licence, sha256)
        for name, (language, megabytes, licence, sha256) in _SPACY_MODELS.items()
    },
    **{
        f"glove.6B.{dim}d": Download(
            f"GloVe on Wikipedia and Gigaword: 400,000 x {dim}",
            f"{_GLOVE}/glove.6B.zip",
            862,
            "PDDL 1.0",
            "6471382cdd837544bf3ac72497a38715e845897d265b2b424b4761832009c837",
            f"glove.6B.{dim}d.txt",
        )
        for dim in (50, 100, 200, 300)
    },
    "glove.840B.300d": Download(
        "GloVe on Common Crawl: 2.2 million x 300",
        f"{_GLOVE}/glove.840B.300d.zip",
        2180,
        "PDDL 1.0",
        "f47355dd5b267bd10f08671e513790690233c76a9ffd73aa915d78f894a8912e",
    ),
}


def fetch(name: str) -> None:
    """Download the vectors unless a copy with the right checksum is already here."""
    import pooch

    if name not in CATALOGUE:
        raise StoreError(
            f'there are no vectors called "{name}"', did_you_mean(name, CATALOGUE), "setlang fetch lists them"
        )
    download = CATALOGUE[name]
    pooch.get_logger().setLevel("ERROR")
    downloader = pooch.HTTPDownloader(progressbar=progress.visible.get(), chunk_size=1 << 20)
    with explained("download", download.url, StoreError):
        try:
            pooch.retrieve(
                download.url,
                f"sha256:{download.sha256}",
                download.path.name,
                download.path.parent,
                downloader=downloader,
            )
        except ValueError as error:
            raise StoreError(f"the download of {name} fails its checksum, and was deleted", "try again") from error
