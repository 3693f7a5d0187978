from collections.abc import Sequence
from typing import Any

# An image is a DLPack capsule or a buffer, or a tuple of those for its planes.
def describe(
    image: object,
    layout: str,
    format: str | None,
    to: str | None,
    size: Sequence[int] | None,
    settings: dict[str, Any],
    /,
) -> tuple[str, tuple[tuple[int, ...], ...]]:
    """The result's type, and the shape of each of its arrays."""

def run(
    image: object,
    layout: str,
    format: str | None,
    to: str | None,
    size: Sequence[int] | None,
    settings: dict[str, Any],
    out: object,
    stream: int,
    /,
) -> None: ...
