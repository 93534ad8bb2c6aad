"""Write a player to a file, whole or not at all."""

import os
import tempfile
from pathlib import Path

from gdviz.render import page, video
from gdviz.render.picture import Picture
from gdviz.scenes.scene import Scene, Setting, Take

FORMATS = (".html", ".gif", ".mp4", ".png", ".svg", ".pdf")


def save(
    path: str | os.PathLike[str], scene: Scene, setting: Setting, take: Take, frame: int
) -> None:
    kind = Path(path).suffix.lower()
    if kind not in FORMATS:
        raise ValueError(
            f"The file name must end in one of {', '.join(FORMATS)}, not {str(path)!r}."
        )
    if kind in (".gif", ".mp4") and not scene.clock:
        raise ValueError("This figure has no steps to play. Save it as .html or .png instead.")
    target = Path(path).expanduser().resolve()
    if not target.parent.is_dir():
        raise FileNotFoundError(f"There is no folder {str(Path(path).parent)!r} to save in.")
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".saving-") as folder:
        draft = Path(folder, f"draft{kind}")
        if kind == ".html":
            draft.write_bytes(page.document(scene, setting).encode())
        elif kind in (".gif", ".mp4"):
            write = video.write_gif if kind == ".gif" else video.write_mp4
            write(draft, Picture(scene, take, setting, True, scene.reveal), take.frames)
        else:
            told = scene.reveal or frame == take.frames - 1
            picture = Picture(scene, take, setting, readout=True, verdicts=told)
            picture.show(frame)
            picture.figure.savefig(draft, dpi=200, facecolor="white")
        draft.replace(target)
