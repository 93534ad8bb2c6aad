"""Put pages in a folder, over earlier pages of ours and over nothing else."""

import os
import shutil
from collections.abc import Iterable, Mapping
from pathlib import Path

from gdviz.core.drafts import drafts_in, move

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
        for name in trees:
            if (folder / name).exists():
                (folder / name).replace(drafts / f"old-{name}")
        for name in (*trees, *pages):
            move(drafts / name, folder / name)


def _copy(tree: Path, target: Path) -> None:
    """Without its rights, so that a web server can read what it could read beside it."""
    target.mkdir()
    for each in tree.iterdir():
        (_copy if each.is_dir() else shutil.copyfile)(each, target / each.name)


def is_ours(file: Path) -> bool:
    if file.is_symlink() or not file.is_file():
        return False
    with file.open(encoding="utf-8", errors="replace") as text:
        return text.read(len(SIGNATURE)) == SIGNATURE
