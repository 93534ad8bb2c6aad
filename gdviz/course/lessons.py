"""Where the lessons are, and copying them out for a learner."""

from contextlib import suppress
from pathlib import Path


def lessons() -> list[Path]:
    """The course's notebooks, in order: from the wheel, or from a checkout."""
    package = Path(__file__).parents[1]
    shipped = sorted((package / "notebooks").glob("*.ipynb"))
    return shipped or sorted((package.parent / "notebooks").glob("*.ipynb"))


def copy_lessons(folder: Path) -> list[Path]:
    """Copy the lessons that `folder` lacks, and return those. Other files are left alone."""
    folder.mkdir(parents=True, exist_ok=True)
    copied = []
    for lesson in lessons():
        target, content = folder / lesson.name, lesson.read_bytes()
        with suppress(FileExistsError):
            file = target.open("xb")
            try:
                with file:
                    file.write(content)
            except BaseException:  # half a lesson would never be replaced
                target.unlink()
                raise
            copied.append(target)
    return copied
