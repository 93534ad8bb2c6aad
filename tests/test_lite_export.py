"""What `gdviz export --lite` fetches and publishes. tests/browser/test_lite.py runs the result."""

import json
import os

import pytest
from jupyterlite_pyodide_kernel import constants
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from static_host import hosted

from gdviz.course.cli import main
from gdviz.course.export.lite import copies, downloads, files
from gdviz.course.export.pages import Chapter


@pytest.fixture
def distribution(tmp_path, monkeypatch):
    """An empty cache, no Node.js, and a folder that stands in for Pyodide's site."""
    monkeypatch.setattr(downloads, "user_cache_path", lambda _: tmp_path / "cache")
    monkeypatch.setenv("PATH", "")
    (folder := tmp_path / "distribution").mkdir()
    with hosted(folder) as server:
        monkeypatch.setattr(constants, "PYODIDE_CDN_URL", server.url.rstrip("/"))
        server.folder = folder
        yield server


def test_the_runtime_shows_its_progress_and_is_fetched_once(distribution, capsys):
    for name in downloads.RUNTIME:
        (distribution.folder / name).write_text(name)
    for _ in range(2):
        assert (downloads.runtime() / downloads.LOCK).read_text() == downloads.LOCK
    assert len(distribution.sent) == 5
    assert "(5 of 5)" in capsys.readouterr().out


def test_a_failed_download_leaves_the_site_and_the_cache_as_they_were(distribution, tmp_path):
    (distribution.folder / downloads.RUNTIME[0]).write_text("half of it")
    (site := tmp_path / "site").mkdir()
    with pytest.raises(SystemExit, match="could not fetch Pyodide, so the site is as it was"):
        main(["export", str(site), "--lite", "02"])
    assert not [*site.iterdir(), *downloads.cache("runtime").iterdir()]


def test_a_package_that_cannot_be_had_is_named(distribution, monkeypatch):
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    with pytest.raises(OSError, match=r"(?s)could not fetch the packages.*no-such-wheel"):
        downloads.wheels({"no-such-wheel": "==1"}, "2026_0")


def test_a_folder_that_is_not_ours_is_never_replaced(tmp_path):
    (tmp_path / "lite").mkdir()
    with pytest.raises(SystemExit, match="was not written by gdviz export"):
        main(["export", str(tmp_path), "02", "--lite"])


def chapter(folder, name):
    return Chapter(folder / f"{name}.ipynb", new_notebook(), f"{name}.html", True)


def test_data_keeps_its_path_from_the_notebook_and_no_more(tmp_path):
    for name in ("week/data/a.csv", "b.csv", "other/b.csv"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    chapters = [chapter(tmp_path / "week", "one")]
    found = files.places([tmp_path / "week/data/a.csv", tmp_path / "b.csv"], chapters)
    assert list(found) == ["data/a.csv", "b.csv"]
    with pytest.raises(ValueError, match="both be b"):
        files.places([tmp_path / "b.csv", tmp_path / "other/b.csv"], chapters)
    with pytest.raises(FileNotFoundError, match="no file"):
        files.places([tmp_path / "c.csv"], chapters)


def test_data_stays_for_as_long_as_a_notebook_that_came_with_it(tmp_path):
    lite = tmp_path / "site/lite"

    def export(name, *data):
        for each in data:
            (tmp_path / each).touch()
        named = {each: tmp_path / each for each in data}
        record = files.write_files(tmp_path / "new", [chapter(tmp_path, name)], named, lite)
        lite.mkdir(parents=True, exist_ok=True)
        if (lite / "files").exists():
            (lite / "files").rename(tmp_path / f"old-{len(os.listdir(tmp_path))}")
        (tmp_path / "new").rename(lite / "files")
        (lite / files.RECORD).write_text(json.dumps(record))
        (lite.parent / f"{name}.html").touch()
        return {path.name for path in (lite / "files").iterdir()}

    export("one", "a.csv", "oops.csv")
    assert export("one", "a.csv") == {"one.ipynb", "a.csv"}
    assert export("two", "b.csv") == {"one.ipynb", "a.csv", "two.ipynb", "b.csv"}
    (lite.parent / "one.html").unlink()
    assert export("two") == {"two.ipynb"}


def test_links_follow_their_notebooks_and_only_shown_pictures_are_published(tmp_path):
    (tmp_path / "a.png").write_bytes(b"picture")
    one, two = chapter(tmp_path, "one"), chapter(tmp_path / "week 2", "two")
    text = "[next](week%202/two.ipynb#top) [scan](a.png) `![](a.png)`"
    one.notebook.cells.append(new_markdown_cell(text))
    (cell,) = copies.for_learners(one, [one, two]).cells
    assert cell.source == text.replace("week%202/", "")
    assert "attachments" not in cell


def test_the_export_tells_what_learners_will_lack(tmp_path):
    for name in ("a.csv", "b.csv"):
        (tmp_path / name).touch()
    one, notes = chapter(tmp_path, "one"), {"slideshow": {"slide_type": "notes"}}
    one.notebook.cells += [new_code_cell("open('./a.csv'), open('b.csv'), 'c.csv'")]
    (gap,) = files.gaps(one, ["a.csv"])
    assert "'b.csv'" in gap
    one.notebook.cells += [new_code_cell("k = 3", metadata=notes)]
    assert "speaker notes" in next(files.gaps(one, []))
