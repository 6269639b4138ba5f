"""A user's choice of background: `PICTURE`, a built-in name, `blur` or `#rrggbb`. Quick to import."""

import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from app.errors import UserError
from resources import BACKGROUNDS

if TYPE_CHECKING:
    from core import Background


@dataclass(frozen=True)
class BlurChoice:
    strength: float = 0.5

    def __str__(self) -> str:
        return "blur"


@dataclass(frozen=True)
class ColourChoice:
    red: int
    green: int
    blue: int

    def __str__(self) -> str:
        return f"#{self.red:02x}{self.green:02x}{self.blue:02x}"


@dataclass(frozen=True)
class FileChoice:
    path: Path

    def __str__(self) -> str:
        """A built-in picture goes by its name, which outlasts a reinstall; any other by its absolute path."""
        return next((name for name, path in BACKGROUNDS.items() if path == self.path), str(self.path))


Choice = BlurChoice | ColourChoice | FileChoice

DEFAULT_CHOICE = FileChoice(BACKGROUNDS["lounge"])


class Scenery(Protocol):
    """A loaded choice."""

    def frame_at(self, seconds: float, size: tuple[int, int]) -> Background:
        """What to give `Engine.set_background` for a frame of `size` (width, height)."""

    def close(self) -> None: ...


def parse_choice(text: str) -> Choice:
    """The inverse of `str(choice)`. Raises `UserError` if `text` is no word, no colour and no existing file."""
    word = text.strip().lower()
    if word == "blur":
        return BlurChoice()
    if word in BACKGROUNDS:
        return FileChoice(BACKGROUNDS[word])
    if re.fullmatch(r"#[0-9a-f]{6}", word):
        return ColourChoice(*bytes.fromhex(word[1:]))
    path = os.path.expanduser(text)  # noqa: PTH111  unlike Path's, these two accept any text without raising
    if os.path.exists(path):  # noqa: PTH110
        return FileChoice(Path(path).absolute())
    raise UserError(
        f"The background {text!r} does not exist. "
        f"Give a picture or video file, blur, a colour as #rrggbb, or one of: {', '.join(BACKGROUNDS)}."
    )


def open_choice(choice: Choice, live: bool = False) -> Scenery:
    """Load `choice`, which may take a while or raise `UserError`. `live` scenery then never blocks or raises."""
    from app.media.backdrops import open_backdrop
    from core import Blur, Colour

    match choice:
        case BlurChoice(strength):
            return _Constant(Blur(strength))
        case ColourChoice(red, green, blue):
            return _Constant(Colour(red, green, blue))
        case FileChoice(path):
            return open_backdrop(path, live)


@dataclass(frozen=True)
class _Constant:
    background: Background

    def frame_at(self, seconds: float, size: tuple[int, int]) -> Background:
        return self.background

    def close(self) -> None:
        pass
