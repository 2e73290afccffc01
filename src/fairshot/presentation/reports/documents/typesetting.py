"""Running Typst on one of our templates. Whatever a user wrote reaches it as data, and is never read as markup."""

import functools
import importlib.util
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

import msgspec
import typst

from fairshot.workspace.disk import scratch

_TEMPLATES = Path(__file__).parents[1] / "templates"
# The packages whose fonts serve where the system has none: DejaVu Sans for most scripts, and Noto for East Asia's.
_FONT_FOLDERS = {"matplotlib": "mpl-data/fonts/ttf", "noto_cjk_sans_jp_regular": ""}
_FONTS = ["Arial", "Helvetica", "Liberation Sans", "DejaVu Sans"]  # charts are measured in the first three
_PIXELS_AN_INCH = 216


def compiled(
    template: str, data: dict[str, Any], images: Mapping[str, bytes], to: Literal["pdf", "png"]
) -> list[bytes]:
    """One PDF, or a PNG of each page. The template can read the `images` by name, and no other file."""
    with scratch.folder(Path(tempfile.gettempdir())) as folder:
        for name, content in {**images, "data.json": msgspec.json.encode(data | {"fonts": _FONTS})}.items():
            (folder / name).write_bytes(content)
        source = (_TEMPLATES / f"{template}.typ").read_bytes()
        made = typst.Compiler(root=folder, font_paths=_fonts()).compile(source, format=to, ppi=_PIXELS_AN_INCH)
    assert made is not None
    return made if isinstance(made, list) else [made]


def file_name(number: int, image: bytes) -> str:
    return f"{number}.png" if image.startswith(b"\x89PNG") else f"{number}.svg"


@functools.cache
def _fonts() -> typst.Fonts:
    packages = {folder: importlib.util.find_spec(name) for name, folder in _FONT_FOLDERS.items()}
    return typst.Fonts(
        font_paths=[Path(it.origin).parent / folder for folder, it in packages.items() if it and it.origin]
    )
