"""What Windows does differently, as far as it can be brought about anywhere."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import gdviz as gd
from gdviz.core.drafts import drafts_in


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


def test_a_draft_is_made_in_a_folder_with_the_usual_rights(tmp_path):
    (tmp_path / "usual").mkdir()
    with drafts_in(tmp_path) as drafts:
        assert drafts.stat().st_mode == (tmp_path / "usual").stat().st_mode
