"""Put pages in a folder, over earlier pages of ours and over nothing else."""

import os
import shutil
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from pathlib import Path

from gdviz.core.drafts import drafts_in, move, replacing

SIGNATURE = '<!doctype html>\n<!-- Written by "gdviz export", which may replace this file. -->\n'


def check_free(folder: Path, names: Iterable[str]) -> None:
    if folder.exists() and not folder.is_dir():
        raise NotADirectoryError(f"{folder} is a file. Name a folder for the site.")
    for file in (folder / name for name in names):
        if os.path.lexists(file) and not is_ours(file):
            raise FileExistsError(
                f"{file} was not written by gdviz export, so it will not be replaced. "
                "Move it, or export to another folder."
            )


def write(folder: Path, pages: Mapping[str, bytes], trees: Mapping[str, Path]) -> None:
    """Draft everything before replacing anything, so that a full disk leaves the old site whole.

    `trees` are folders to copy in, by name. Each takes the place of one that is there.
    """
    check_free(folder, pages)
    folder.mkdir(parents=True, exist_ok=True)
    with drafts_in(folder) as drafts:
        for name, html in pages.items():
            (drafts / name).write_bytes(html)
        for name, tree in trees.items():
            _copy(tree, drafts / name)
        (old := drafts / "old").mkdir()
        with ExitStack() as undo:  # Windows may refuse any one of these, if it is in use
            for name in (*trees, *pages):
                _swap(drafts / name, folder / name, old / name, undo)
            undo.pop_all()


def _swap(draft: Path, target: Path, old: Path, undo: ExitStack) -> None:
    """Put `draft` at `target`, keep what was there as `old`, and tell `undo` the way back."""
    if target.is_dir():
        with replacing(target):
            target.replace(old)
        undo.callback(old.replace, target)
    elif target.exists():
        shutil.copyfile(target, old)  # not moved, so that the page is never missing
    move(draft, target)
    if old.is_file():
        undo.callback(old.replace, target)
    else:
        undo.callback(target.replace, draft)


def _copy(tree: Path, target: Path) -> None:
    """Without its rights, so that a web server can read what it could read beside it."""
    target.mkdir()
    for each in tree.iterdir():
        (_copy if each.is_dir() else shutil.copyfile)(each, target / each.name)


def is_ours(file: Path) -> bool:
    if file.is_symlink() or not file.is_file():
        return False
    with replacing(file), file.open(encoding="utf-8", errors="replace") as text:
        return text.read(len(SIGNATURE)) == SIGNATURE
