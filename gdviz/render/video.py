"""GIF and MP4. The backdrop is drawn once, and each frame adds only what moves."""

import math
import subprocess
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.colors import to_hex
from matplotlib.font_manager import FontProperties, findfont
from matplotlib.text import Text
from PIL import Image, ImageDraw, ImageFont

from gdviz.core.progress import progress
from gdviz.render.fonts import families
from gdviz.render.picture import Picture
from gdviz.render.still import quantized
from gdviz.scenes.scene import pace

RATE = 20  # frames a second
_HOLD = 1.5  # seconds on the last step
_GREY = 16  # a colour whose red, green and blue are closer is paper or ink
_CLEAR = 255  # the one index that the palette leaves free


def _frames(picture: Picture, order: list[int]) -> Iterator[np.ndarray]:
    """RGBA pixels, in one buffer that the next frame overwrites."""
    canvas: Any = picture.figure.canvas
    for artist in (*picture.moving, *picture.readings):
        artist.set_animated(True)
    canvas.draw()
    backdrop = canvas.copy_from_bbox(picture.figure.bbox)
    for frame in progress(order, len(order), "Drawing"):
        canvas.restore_region(backdrop)
        picture.show(frame)
        for artist in picture.moving:
            picture.figure.draw_artist(artist)
        pixels = np.asarray(canvas.buffer_rgba())
        for text in picture.readings:
            _stamp(pixels, text, picture.look.colours["paper"])
        yield pixels


def _stamp(pixels: np.ndarray, text: Text, paper: str) -> None:
    """Set a line from ready-made letters. matplotlib's own text would take most of a frame."""
    if words := text.get_text():
        left, baseline = text.get_transform().transform(text.get_position()).astype(int)
        size = float(text.get_fontsize()) * text.figure.dpi / 72
        fonts = tuple(text.get_fontfamily())
        letters = (
            _letter(letter, fonts, size, to_hex(text.get_color()), paper) for letter in words
        )
        top = len(pixels) - baseline - math.ceil(size)
        line = np.hstack(list(letters))[: len(pixels) - top, : pixels.shape[1] - left]
        pixels[top : top + len(line), left : left + line.shape[1]] = line


@lru_cache(maxsize=1024)
def _letter(letter: str, fonts: tuple[str, ...], size: float, ink: str, paper: str) -> np.ndarray:
    family = fonts[-1] if len(families(letter)) > 1 else fonts[0]
    font = ImageFont.truetype(findfont(FontProperties(family=[family])), size)
    image = Image.new("RGBA", (round(font.getlength(letter)), math.ceil(1.35 * size)), paper)
    ImageDraw.Draw(image).text((0, math.ceil(size)), letter, ink, font, anchor="ls")
    return np.asarray(image)


def _beats(count: int) -> list[int]:
    """For how many video frames each step stays."""
    return [max(1, round(RATE * seconds)) for seconds in (*pace(count - 1), _HOLD)]


def write_gif(path: Path, picture: Picture, count: int) -> None:
    # The last frame has every colour, so its palette serves them all.
    frames = _frames(picture, [count - 1, *range(count)])
    last = next(frames).copy()
    palette = quantized(Image.fromarray(last).convert("RGB"), careful=True)

    def mapped(rgba: np.ndarray, dither: Image.Dither = Image.Dither.NONE) -> Image.Image:
        return Image.fromarray(rgba).convert("RGB").quantize(palette=palette, dither=dither)

    # A lit surface needs dithering. It is done once, for if each frame had its own it would crawl.
    smooth = np.asarray(mapped(last, Image.Dither.FLOYDSTEINBERG))
    shaded = np.ptp(last[..., :3], axis=2) > _GREY

    colours, paper = palette.getpalette() or [], 3 * int(np.asarray(mapped(last))[0, 0])
    colours[paper : paper + 3] = last[0, 0, :3].tolist()  # Pillow may map it to a near colour

    def with_shading(rgba: np.ndarray) -> Image.Image:
        image, same = mapped(rgba), (rgba.view(np.uint32) == last.view(np.uint32))[..., 0]
        image.frombytes(np.where(same & shaded, smooth, np.asarray(image)).tobytes())
        image.putpalette(colours)
        return image

    indexed = map(with_shading, frames)
    durations = [1000 * beats // RATE for beats in _beats(count)]
    timing = durations if count > 1 else durations[0]
    changes = _changes(indexed)
    options: dict[str, Any] = {
        "duration": timing,
        "loop": 0,
        "optimize": False,
        "transparency": _CLEAR,
        "disposal": 1,
    }
    with path.open("wb") as file:  # if interrupted, Pillow would leave its own open
        next(changes).save(file, "GIF", save_all=True, append_images=changes, **options)


def _changes(images: Iterator[Image.Image]) -> Iterator[Image.Image]:
    """Each image with what it shares with the one before left clear, which packs far smaller."""
    before = None
    for image in images:
        pixels = np.array(image)
        if before is not None:
            image.frombytes(np.where(pixels == before, np.uint8(_CLEAR), pixels).tobytes())
        before = pixels
        yield image


def write_mp4(path: Path, picture: Picture, count: int) -> None:
    try:
        from imageio_ffmpeg import get_ffmpeg_exe
    except ImportError:
        raise ImportError(
            "Saving an MP4 needs imageio-ffmpeg, from gdviz's `present` extra. "
            "Run `pip install imageio-ffmpeg`, or save a .gif instead."
        ) from None
    width, height = picture.figure.canvas.get_width_height()
    paper = picture.look.colours["paper"]
    # Each step is sent once, and ffmpeg repeats it for as long as it stays.
    *beats, held = _beats(count)
    delays = "".join(f"+gt(N,{step})*{n - 1}" for step, n in enumerate(beats) if n > 1)
    # H.264 in yuv420p is what PowerPoint and browsers play. It needs even sides.
    options = (
        f"-loglevel error -probesize 32 -f rawvideo -pix_fmt rgba -s {width}x{height} "
        f"-r {RATE} -i - -vf scale=flags=fast_bilinear,format=yuv420p,"
        f"pad=ceil(iw/2)*2:ceil(ih/2)*2:color={paper},tpad=stop_mode=clone:stop={held - 1},"
        f"setpts='N{delays}',fps={RATE} -c:v libx264 -preset ultrafast -crf 20 -movflags +faststart"
    )
    command = [get_ffmpeg_exe(), *options.split(), str(path)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE) as encoder:
        assert encoder.stdin
        # One frame is piped while the next is drawn. If the pipe breaks, ffmpeg says why below.
        with suppress(BrokenPipeError), ThreadPoolExecutor(1) as pipe:
            sending = pipe.submit(int)
            for pixels in _frames(picture, list(range(count))):
                sending.result()
                sending = pipe.submit(encoder.stdin.write, pixels.tobytes())
        complaint = encoder.communicate()[1]
    if encoder.returncode:
        raise OSError(f"ffmpeg could not write the video: {complaint.decode(errors='replace')}")
