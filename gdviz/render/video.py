"""GIF and MP4. The backdrop is drawn once, and each frame adds only what moves."""

import subprocess
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from gdviz.render.picture import Picture, quantized
from gdviz.render.progress import progress
from gdviz.scenes.scene import pace

RATE = 20  # frames a second
_HOLD = 1.5  # seconds on the last step


def _frames(picture: Picture, order: list[int]) -> Iterator[np.ndarray]:
    """RGBA pixels, in one buffer that the next frame overwrites."""
    canvas: Any = picture.figure.canvas
    for artist in picture.moving:
        artist.set_animated(True)
    canvas.draw()
    backdrop = canvas.copy_from_bbox(picture.figure.bbox)
    for frame in progress(order, len(order), "Drawing"):
        canvas.restore_region(backdrop)
        picture.show(frame)
        for artist in picture.moving:
            picture.figure.draw_artist(artist)
        yield np.asarray(canvas.buffer_rgba())


def _beats(count: int) -> list[int]:
    """For how many video frames each step stays."""
    return [max(1, round(RATE * seconds)) for seconds in (*pace(count - 1), _HOLD)]


def write_gif(path: Path, picture: Picture, count: int) -> None:
    # The last frame has every colour, so its palette serves them all.
    images = (
        Image.fromarray(rgba).convert("RGB")
        for rgba in _frames(picture, [count - 1, *range(count)])
    )
    palette = quantized(next(images))
    indexed = (image.quantize(palette=palette, dither=Image.Dither.NONE) for image in images)
    durations = [1000 * beats // RATE for beats in _beats(count)]
    timing = durations if count > 1 else durations[0]
    next(indexed).save(
        path, save_all=True, append_images=indexed, duration=timing, loop=0, optimize=False
    )


def write_mp4(path: Path, picture: Picture, count: int) -> None:
    try:
        from imageio_ffmpeg import get_ffmpeg_exe
    except ImportError:
        raise ImportError(
            "Saving an MP4 needs imageio-ffmpeg, from gdviz's `present` extra. "
            "Run `pip install imageio-ffmpeg`, or save a .gif instead."
        ) from None
    width, height = picture.figure.canvas.get_width_height()
    # H.264 in yuv420p is what PowerPoint and browsers play. It needs even sides.
    options = (
        f"-loglevel error -f rawvideo -pix_fmt rgba -s {width}x{height} -r {RATE} -i - "
        "-vf pad=ceil(iw/2)*2:ceil(ih/2)*2:color=white -pix_fmt yuv420p "
        "-c:v libx264 -preset ultrafast -crf 20 -movflags +faststart"
    )
    command = [get_ffmpeg_exe(), *options.split(), str(path)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE) as encoder:
        assert encoder.stdin
        with suppress(BrokenPipeError):  # ffmpeg's own complaint says more
            for rgba, beats in zip(
                _frames(picture, list(range(count))), _beats(count), strict=True
            ):
                encoder.stdin.writelines([rgba.data] * beats)
        complaint = encoder.communicate()[1]
    if encoder.returncode:
        raise OSError(f"ffmpeg could not write the video: {complaint.decode(errors='replace')}")
