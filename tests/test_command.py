import pytest

from gdviz.course.cli import main
from gdviz.course.lessons import lessons


def test_copy_never_touches_a_file_that_is_there(tmp_path, capsys):
    folder = tmp_path / "my lessons" / "week 1"
    main(["copy", str(folder)])
    first, second, *_ = sorted(folder.iterdir())
    first.write_text("my work")
    second.unlink()
    main(["copy", str(folder)])
    assert first.read_text() == "my work"
    assert second.read_bytes() == lessons()[1].read_bytes()
    assert "Copied 1 lesson " in capsys.readouterr().out.splitlines()[-1]


def test_a_file_in_the_way_gets_a_message(tmp_path):
    (tmp_path / "taken").write_text("mine")
    with pytest.raises(SystemExit, match="taken"):
        main(["copy", str(tmp_path / "taken")])


@pytest.mark.parametrize("options", [["--port", "8890"], ["--port=8890"]])
def test_lab_opens_the_first_lesson_and_leaves_the_token_on(tmp_path, monkeypatch, options):
    launched = []
    monkeypatch.setattr("jupyterlab.labapp.LabApp.launch_instance", launched.extend)
    main(["lab", str(tmp_path), *options])
    assert len(list(tmp_path.iterdir())) == len(lessons())
    assert launched == [
        f"--ServerApp.root_dir={tmp_path.resolve()}",
        "--LabApp.default_url=/lab/tree/00-start-here.ipynb",
        *options,
    ]
