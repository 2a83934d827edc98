"""Published vectors that `setlang fetch` downloads."""

from pathlib import Path
from typing import NamedTuple

from setlang import progress
from setlang.errors import StoreError, did_you_mean
from setlang.files import cache_folder, explained


class Download(NamedTuple):
    description: str
    url: str
    megabytes: int
    sha256: str
    member: str | None = None

    @property
    def path(self) -> Path:
        return cache_folder() / "downloads" / self.url.rpartition("/")[2]


_GLOVE = "https://huggingface.co/stanfordnlp/glove/resolve/main"

CATALOGUE = {
    "en_core_web_lg": Download(
        "spaCy's large English table: 342,918 x 300",
        "https://github.com/explosion/spacy-models/releases/download/en_core_web_lg-3.8.0/en_core_web_lg-3.8.0-py3-none-any.whl",
        401,
        "293e9547a655b25499198ab15a525b05b9407a75f10255e405e8c3854329ab63",
    ),
    **{
        f"glove.6B.{dim}d": Download(
            f"GloVe on Wikipedia and Gigaword: 400,000 x {dim}",
            f"{_GLOVE}/glove.6B.zip",
            862,
            "617afb2fe6cbd085c235baf7a465b96f4112bd7f7ccb2b2cbd649fed9cbcf2fb",
            f"glove.6B.{dim}d.txt",
        )
        for dim in (50, 100, 200, 300)
    },
    "glove.840B.300d": Download(
        "GloVe on Common Crawl: 2.2 million x 300",
        f"{_GLOVE}/glove.840B.300d.zip",
        2180,
        "c06db255e65095393609f19a4cfca20bf3a71e20cc53e892aafa490347e3849f",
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
