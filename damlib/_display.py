"""Text that shows well in a terminal, in a notebook and on the site."""

import os
from dataclasses import dataclass
from html import escape
from pathlib import Path


def frames_folder() -> Path | None:
    """Return where the site's build wants explorers' frames, or None for a live reader.

    The build has a kernel too, so it has to announce itself.
    """
    folder = os.environ.get("DAMLIB_FRAMES")
    return Path(folder) if folder else None


@dataclass(frozen=True, repr=False)
class Shown:
    """A message, with an optional richer form for notebooks."""

    text: str
    html: str = ""

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        lines = "<br>".join(map(escape, self.text.splitlines()))
        return self.html or f'<p class="damlib-message">{lines}</p>'
