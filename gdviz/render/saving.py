"""Write a player to a file, whole or not at all."""

import os
from pathlib import Path
from typing import Any

from gdviz.core.arrays import positive, vector
from gdviz.core.drafts import drafts_in, move
from gdviz.render import page
from gdviz.render.notebook import KEPT_FILES
from gdviz.scenes.scene import FrameTable, Scene, Values

FORMATS = (".html", ".gif", ".mp4", ".png", ".svg", ".pdf")
_USUAL_INCHES = (10.9, 4.5)
_LEAST_PIXELS, _MOST_PIXELS = 100, 8192  # a side. A video can have half as many.


def save(
    path: str | os.PathLike[str],
    scene: Scene,
    values: Values,
    table: FrameTable,
    frame: int,
    size: Any = None,
    dpi: Any = None,
) -> None:
    kind = Path(path).suffix.lower()
    if kind not in FORMATS:
        raise ValueError(
            f"The file name must end in one of {', '.join(FORMATS)}, not {str(path)!r}."
        )
    if kind in (".gif", ".mp4") and not scene.clock:
        raise ValueError("This figure has no steps to play. Save it as .html or .png instead.")
    shape = _shape(kind, size, dpi)
    target = Path(path).expanduser().resolve()
    if not target.parent.is_dir():
        raise FileNotFoundError(f"There is no folder {str(Path(path).parent)!r} to save in.")
    if KEPT_FILES in os.environ and target.exists():
        # An export runs the cell afresh, without the choices that the file was saved with.
        with open(os.environ[KEPT_FILES], "a", encoding="utf-8") as kept:
            print(target, file=kept)
        return
    ended = frame == table.frames - 1
    with drafts_in(target.parent) as folder:
        draft = Path(folder, f"draft{kind}")
        if kind == ".html":
            # A question that has been played to its end is asked again.
            step = (None if scene.reveal else 0) if ended else int(table.steps[frame])
            draft.write_bytes(page.document(scene, values, table, step).encode())
        else:
            _draw(draft, scene, values, table, frame, shape)
        move(draft, target)


def _draw(
    file: Path, scene: Scene, values: Values, table: FrameTable, frame: int, shape: dict[str, Any]
) -> None:
    from matplotlib import rc_context  # a page needs none of these

    from gdviz.render import video
    from gdviz.render.picture import Picture

    if file.suffix in (".gif", ".mp4"):
        write = video.write_gif if file.suffix == ".gif" else video.write_mp4
        picture = Picture(scene, table, values, True, scene.reveal, tell_at_end=True, **shape)
        write(file, picture, table.frames)
        return
    told = scene.reveal or frame == table.frames - 1
    picture = Picture(scene, table, values, True, told, frame=frame, **shape)
    with rc_context({"savefig.bbox": None, "savefig.transparent": False}):
        picture.figure.savefig(file, dpi="figure", facecolor="auto")


def _shape(kind: str, size: Any, dpi: Any) -> dict[str, Any]:
    """`size` and `dpi`, checked."""
    if kind == ".html":
        if size is not None or dpi is not None:
            raise ValueError("A page fits itself to its window, so it takes no size or dpi.")
        return {}
    moving = kind in (".gif", ".mp4")
    if isinstance(size, str) or isinstance(dpi, str):
        raise TypeError("size and dpi take numbers, as in size=(8, 4.5), dpi=200.")
    dpi = (100 if moving else 200) if dpi is None else positive(dpi, "dpi")
    inches = _USUAL_INCHES if size is None else tuple(vector(size, "size").ravel().tolist())
    if len(inches) != 2 or min(inches) <= 0:
        raise ValueError(
            f"size must be (width, height) in inches, such as (8, 4.5), not {size!r:.60}."
        )
    most = _MOST_PIXELS // (2 if moving else 1)
    if not _LEAST_PIXELS <= min(inches) * dpi <= max(inches) * dpi <= most:
        raise ValueError(
            f"A {kind} can have {_LEAST_PIXELS} to {most:,} pixels a side, and this would have "
            f"about {inches[0] * dpi:,.0f} × {inches[1] * dpi:,.0f}. size is in inches, and pixels "
            "are size × dpi."
        )
    # A hair more, for matplotlib rounds the pixels down.
    exact = None if size is None else tuple((round(side * dpi) + 1e-6) / dpi for side in inches)
    return {"size": exact, "dpi": dpi}
