"""What Windows does differently, as far as it can be brought about anywhere."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import gdviz as gd
from gdviz.core.drafts import drafts_in
from gdviz.course.export import writing


def redirected(code, folder):
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    done = subprocess.run(
        [sys.executable, "-c", code], env=environment, cwd=folder, capture_output=True, check=True
    )
    return done.stdout.decode("cp1252")


def test_greek_and_chinese_do_not_crash_redirected_output(tmp_path):
    assert "Diverged" in redirected("import gdviz; print(gdviz.descend('θ^2', 1, 2))", tmp_path)
    copy = "from gdviz.course.cli import main; main(['copy', '课程'])"
    assert "Copied 17" in redirected(copy, tmp_path)


def test_saving_over_an_open_file_says_so(tmp_path, monkeypatch):
    def refuse(*_):
        raise PermissionError(13, "Access is denied")

    (file := tmp_path / "walk.html").write_text("old")
    monkeypatch.setattr(Path, "replace", refuse)
    with pytest.raises(PermissionError, match=r"walk\.html .* open in another program"):
        gd.animate(gd.descend(lambda t: t * t, 1)).save(file)
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


def export(site, text, names):
    (tree := site.with_name(text)).mkdir()
    (tree / "app.js").write_text(text)
    writing.write(site, dict.fromkeys(names, (writing.SIGNATURE + text).encode()), {"lite": tree})


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.mark.parametrize("held", ["site/index.html", "site/lite", ".gdviz-*/lite"])
def test_an_export_that_meets_an_open_file_leaves_the_old_site_whole(tmp_path, monkeypatch, held):
    def replace(source, target):
        if source.match(held) or (target.match(held) and target.exists()):
            raise PermissionError(13, "Access is denied")
        os.replace(source, target)

    export(site := tmp_path / "site", "old", ["a.html", "index.html"])
    before = contents(site)
    monkeypatch.setattr(Path, "replace", replace)
    with pytest.raises(PermissionError, match=rf"{Path(held).name} .* open in another program"):
        export(site, "new", ["a.html", "b.html", "index.html"])
    assert contents(site) == before


def test_an_export_says_so_if_an_open_page_cannot_even_be_read(tmp_path, monkeypatch):
    def refuse(*_, **__):
        raise PermissionError(13, "Permission denied")

    export(site := tmp_path / "site", "old", ["index.html"])
    monkeypatch.setattr(Path, "open", refuse)
    with pytest.raises(PermissionError, match=r"index\.html .* open in another program"):
        writing.check_free(site, ["index.html"])


def test_a_draft_is_made_in_a_folder_with_the_usual_rights(tmp_path):
    (tmp_path / "usual").mkdir()
    with drafts_in(tmp_path) as drafts:
        assert drafts.stat().st_mode == (tmp_path / "usual").stat().st_mode
