"""Write a file whole or not at all: draft it beside its place, and then move it there."""

import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def drafts_in(folder: Path) -> Iterator[Path]:
    """A scratch folder. On Windows, what is made in one of tempfile's keeps owner-only rights."""
    drafts = folder / f".gdviz-{secrets.token_hex(6)}"
    drafts.mkdir()
    try:
        yield drafts
    finally:
        shutil.rmtree(drafts, ignore_errors=True)


def move(draft: Path, target: Path) -> None:
    with replacing(target):
        draft.replace(target)


@contextmanager
def replacing(target: Path) -> Iterator[None]:
    """Put a refusal in plain words. Windows refuses while another program has `target` open."""
    try:
        yield
    except PermissionError as error:
        raise PermissionError(
            f"{target.name} cannot be replaced, and is as it was. If it is open in another "
            "program, close it and try again. If it is read-only, choose another name."
        ) from error
