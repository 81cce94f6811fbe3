"""Where a record keeps the pictures of its calls."""

from pathlib import Path

EVIDENCE = "evidence"


def picture_paths(folder: Path, call_id: int) -> tuple[Path, Path]:
    return folder / EVIDENCE / f"{call_id}-before.jpg", folder / EVIDENCE / f"{call_id}-after.jpg"


def pictures(folder: Path, call_id: int) -> tuple[Path | None, Path | None]:
    """The piles before and after a call, where the record has them."""
    before, after = (path if path.is_file() else None for path in picture_paths(folder, call_id))
    return before, after
