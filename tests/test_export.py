"""`gdviz export`, as far as it can be judged without a browser."""

import base64
import json
import subprocess
import sys
import warnings
import zlib
from pathlib import Path

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell as code
from nbformat.v4 import new_markdown_cell as markdown
from nbformat.v4 import new_notebook

from gdviz.course.cli import main
from gdviz.course.export import export_site, pages, site, stills
from gdviz.course.export.pages import Chapter
from gdviz.course.export.prose import prose

LABEL = "</script><b>"
PIXELS = base64.b64encode(b"pixels").decode()


def write(path, *cells, **metadata):
    path.parent.mkdir(exist_ok=True)
    nbformat.write(new_notebook(cells=list(cells), metadata=metadata), path)
    return path


def read(file):
    return BeautifulSoup(file.read_bytes(), "html.parser")


def render(folder, *cells):
    chapter = Chapter(folder / "a.ipynb", new_notebook(cells=list(cells)), "a.html")
    other = Chapter(folder / "b c.ipynb", new_notebook(), "b c.html")
    html = pages.page(chapter, chapter.notebook, [chapter, other], [chapter.entry, other.entry])
    return BeautifulSoup(html, "html.parser")


@pytest.fixture
def no_kernel(monkeypatch):
    monkeypatch.setattr(site, "run", lambda notebook, *_: (notebook, []))


@pytest.mark.parametrize(
    ("source", "place"),
    [
        (r"So $\alpha_1 * x_1 * y$.", "p > .tex:not(.equation)"),
        ("$$\n\\alpha\n- 1\n$$", ".equation"),
        (r"\begin{equation}\alpha\label{a}\end{equation}", ".equation"),
        (r"## The rate $\alpha$", "h2 .tex"),
        ("1. First\n   $$\\alpha$$\n2. Second", "li .equation"),
        ("> $$\n> \\alpha\n> $$", "blockquote .equation"),
        ("| a | b |\n|---|---|\n| 1 | $|\\alpha|$ |", "td:nth-child(2) .tex"),
        (r"<details><summary>Why $\alpha$?</summary>So.</details>", "summary .tex"),
        ("<details><summary>Why?</summary>\n\n$\\alpha < 1$\n\n</details>", "details p .tex"),
    ],
)
def test_equations_are_marked_wherever_they_stand(source, place):
    soup = prose(source)
    latex = soup.select_one(place).extract().text
    assert r"\alpha" in latex
    assert ">" not in latex
    assert not set("$\\>") & set(soup.text)


@pytest.mark.parametrize(
    "source",
    [
        "`$a` and `$b`",
        "```sh\necho $a $b\n```",
        "    echo $a $b",
        "<code>$a $b</code>",
        r"\$a or \$b",
        "$5 or $10",
    ],
)
def test_other_dollars_stay_text(source):
    soup = prose(source)
    assert (soup.text.count("$"), soup.select_one(".tex")) == (2, None)


def test_only_a_page_with_equations_carries_mathjax(tmp_path):
    assert render(tmp_path, markdown("It is $x$.")).select("#mathjax")
    assert not render(tmp_path, markdown("It is $5.")).select("#mathjax")


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_a_folded_solution_is_highlighted(gap):
    soup = prose(f"<details><summary>Solution</summary>{gap}```python\nreturn 1\n```\n</details>")
    assert soup.select_one("details .highlight .k").text == "return"


def test_pictures_are_embedded_and_nothing_is_fetched(tmp_path):
    (tmp_path / "my hill.png").write_bytes(b"pixels")
    cell = markdown(
        '![](my%20hill.png) <img src="my hill.png"> ![](attachment:a%20b.png) '
        '![far](https://example.invalid/a.png) <iframe src="//example.invalid"></iframe>'
        '<script src="https://example.invalid/a.js"></script><link href="//example.invalid">',
        attachments={"a b.png": {"image/png": PIXELS}},
    )
    main = render(tmp_path, cell).main
    assert [tag["src"] for tag in main.select("[src]")] == [f"data:image/png;base64,{PIXELS}"] * 3
    assert [tag.text for tag in main.select("[href]")] == ["far", "//example.invalid"]


@pytest.mark.parametrize("source", ["lost.png", "attachment:lost.png"])
def test_a_missing_picture_is_named(tmp_path, source):
    with pytest.raises(ValueError, match=r"'lost\.png' is missing"):
        render(tmp_path, markdown(f"![]({source})"))


def test_links_to_notebooks_lead_to_pages(tmp_path):
    far = "https://example.invalid/a.ipynb"
    main = render(tmp_path, markdown(f"[b](./b%20c.ipynb#End) [gone](d.ipynb) [far]({far})")).main
    assert [link["href"] for link in main("a", href=True)] == ["b%20c.html#End", far]
    assert "gone" in main.text


def test_the_index_lists_titles_as_text(tmp_path, no_kernel):
    first = markdown(f"# `{LABEL}` & co\n\nWhy [$x$](b.ipynb)?\n\nMore.")
    notebooks = [write(tmp_path / "a.ipynb", first), write(tmp_path / "R&D #1.ipynb")]
    index = read(export_site(tmp_path / "site", notebooks))
    assert [(item.a["href"], item.a.text, item.p.text) for item in index("li")] == [
        ("a.html", f"{LABEL} & co", "Why $x$?"),
        ("R%26D%20%231.html", "R&D #1", ""),
    ]
    assert read(tmp_path / "site/a.html").title.text == f"{LABEL} & co"


def listed(folder):
    return [
        (item.a["href"], item.a.text, item.p.text) for item in read(folder / "index.html")("li")
    ]


def test_a_later_export_keeps_the_earlier_pages_in_their_places(tmp_path, no_kernel):
    folder = tmp_path / "site"
    for name, text in [("z #1", f"# `{LABEL}`\n\nFirst."), ("m", "# Draft"), ("a", "Untitled")]:
        export_site(folder, [write(tmp_path / f"{name}.ipynb", markdown(text))])
    (folder / "mine.html").write_text("<h1>Mine</h1>")
    export_site(folder, [write(tmp_path / "m.ipynb", markdown("# Final\n\n[On](a.ipynb)"))])
    assert listed(folder) == [
        ("z%20%231.html", LABEL, "First."),
        ("m.html", "Final", "On"),
        ("a.html", "a", ""),
    ]
    links = read(folder / "m.html").select("main a, [rel=prev], [rel=next]")
    assert [link["href"] for link in links] == ["a.html", "z%20%231.html", "a.html"]
    (folder / "a.html").unlink()
    export_site(folder, [tmp_path / "m.ipynb"])
    assert [title for _, title, _ in listed(folder)] == [LABEL, "Final"]


def test_pages_of_version_0_1_stay_whole_and_listed(tmp_path, no_kernel):
    """That version wrote MathML, and its index lists only the last export."""
    head = '<!doctype html>\n<!-- Written by "gdviz export", which may replace this file. -->\n'
    alpha = '<math display="inline"><mrow><mi>α</mi></mrow></math>'
    old = {
        "week2.html": '<title>Week 2</title><main tabindex="-1"><div class="cell" data-slide="">'
        f'<h1 id="Week-2">Week 2</h1><p>On {alpha}.</p></div></main>',
        "week1.html": '<title>R&amp;D</title><main tabindex="-1"><div class="cell" data-slide="">'
        '<h1 id="R&amp;D">R&amp;D</h1></div></main>',
        "index.html": '<title>Contents</title><main class="contents"><h1>Contents</h1><ol>'
        f'<li><a href="week2.html">Week 2</a><p>On {alpha}.</p></li></ol></main>',
    }
    old = {name: f'{head}<meta charset="utf-8">{html}'.encode() for name, html in old.items()}
    for name, html in old.items():
        (tmp_path / name).write_bytes(html)
    index = export_site(tmp_path, [write(tmp_path / "week3.ipynb", markdown("# Week 3"))])
    assert listed(tmp_path) == [
        ("week2.html", "Week 2", "On α."),
        ("week1.html", "R&D", ""),
        ("week3.html", "Week 3", ""),
    ]
    assert read(index).math.text == "α"
    assert all((tmp_path / name).read_bytes() == old[name] for name in ("week1.html", "week2.html"))


def test_speaker_notes_are_not_published(tmp_path, no_kernel):
    notes = {"slideshow": {"slide_type": "notes"}}
    cells = [
        markdown("# Psst", metadata=notes),
        markdown("# Talk"),
        markdown("Psst", metadata=notes),
    ]
    notebook = write(
        tmp_path / "a.ipynb", *cells, code("'Psst'", metadata=notes), markdown("Hello")
    )
    export_site(tmp_path / "site", [notebook])
    assert listed(tmp_path / "site") == [("a.html", "Talk", "Hello")]
    assert not any(b"Psst" in file.read_bytes() for file in (tmp_path / "site").iterdir())


def test_a_folder_stands_for_its_notebooks(tmp_path, no_kernel):
    for name in ("week10", "week2", "._week2", ".ipynb_checkpoints/week2-checkpoint"):
        write(tmp_path / "mine" / f"{name}.ipynb")
    main(["export", str(tmp_path / "site"), str(tmp_path / "mine")])
    assert [name for name, *_ in listed(tmp_path / "site")] == ["week2.html", "week10.html"]
    with pytest.raises(SystemExit, match=r"no notebooks in the folder .*site"):
        main(["export", str(tmp_path / "other"), str(tmp_path / "site")])


def test_save_replaces_no_file_even_if_the_notebook_runs_twice(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(site, "PAGE_BYTES", 400_000)
    (tmp_path / "talk.gif").write_text("α = 1.1")
    cells = [
        code("import gdviz as gd\nprint('run', file=open('runs', 'a'), flush=True)"),
        code("player = gd.explore('x^2', 1, 0.1)\nplayer"),
        code("player.save('talk.gif')\nplayer.save('new.png')\nprint('went on')"),
    ]
    main(["export", str(tmp_path / "site"), str(write(tmp_path / "talk.ipynb", *cells))])
    assert (tmp_path / "runs").read_text().split() == ["run", "run"]
    assert (tmp_path / "talk.gif").read_text() == "α = 1.1"
    assert (tmp_path / "new.png").read_bytes().startswith(b"\x89PNG")
    assert capsys.readouterr().err.splitlines() == [
        f"talk.ipynb: skipped saving {tmp_path / 'talk.gif'}, which is there already."
    ]
    assert [pre.text for pre in read(tmp_path / "site/talk.html").select("pre.output")] == [
        "went on\n"
    ]


def test_no_page_takes_the_name_of_another(tmp_path, no_kernel):
    notebooks = [write(tmp_path / name) for name in ("index.ipynb", "a.ipynb", "more/A.ipynb")]
    index = read(export_site(tmp_path / "site", notebooks))
    assert [link["href"] for link in index("a")] == ["index-2.html", "a.html", "A-2.html"]


def test_only_our_own_files_are_replaced(tmp_path, no_kernel):
    folder, notebook = tmp_path / "site", tmp_path / "a.ipynb"
    export_site(folder, [write(notebook, markdown("# Old"))])
    (folder / "notes.html").write_text("mine")
    export_site(folder, [write(notebook, markdown("# New"))])
    (folder / "index.html").write_text("mine")
    with pytest.raises(FileExistsError, match=r"index\.html was not written by gdviz"):
        export_site(folder, [write(notebook, markdown("# Newer"))])
    assert read(folder / "a.html").h1.text == "New"
    assert {file.name for file in folder.iterdir() if file.read_bytes() == b"mine"} == {
        "index.html",
        "notes.html",
    }


@pytest.mark.parametrize("content", [b"x,y", b"[]", b"{}", b'{"nbformat": 4}', b"\xff"])
def test_what_is_no_notebook_is_refused(tmp_path, content):
    (tmp_path / "a.ipynb").write_bytes(content)
    with pytest.raises(ValueError, match=r"a\.ipynb is not a Jupyter notebook"):
        export_site(tmp_path / "site", [tmp_path / "a.ipynb"])
    assert not (tmp_path / "site").exists()


@pytest.mark.parametrize(
    ("source", "told"),
    [
        ("x = 1\nx / 0", "ZeroDivisionError: division by zero"),
        ("x = 1\nimport ipywidgets\nipywidgets.interact(lambda a=1: a / 0)", "ZeroDivisionError"),
        ("x = 1\nimport os\nos._exit(1)", "Python stopped"),
    ],
    ids=["cell", "interact", "crash"],
)
def test_a_failing_cell_is_named_and_the_old_site_stays(tmp_path, source, told):
    folder, notebook = tmp_path / "site", tmp_path / "a.ipynb"
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(site, "run", lambda notebook, *_: (notebook, []))
        export_site(folder, [write(notebook, markdown("# Old"))])
    before = {file: file.read_bytes() for file in folder.iterdir()}
    with pytest.raises(ValueError, match=rf"a\.ipynb: cell 2 failed.*\n    x = 1\n{told}"):
        export_site(folder, [write(notebook, markdown("# New"), code(source))])
    assert {file: file.read_bytes() for file in folder.iterdir()} == before


@pytest.fixture(scope="module")
def outputs(tmp_path_factory):
    """What each cell of a teacher's notebook shows on its page, by the cell's name."""
    sources = {
        "setup": "import gdviz as gd, ipywidgets, IPython.display as rich\n"
        "from matplotlib import pyplot",
        "printed": "print(open('label.txt').read())",
        "latex": r"rich.Math(r'\frac{\alpha}{2}')",
        "svg": "rich.SVG('<svg><text>50% α</text></svg>')",
        "noted": "gd.Playground()",
        "interact": "@ipywidgets.interact\ndef draw(a=1):\n    pyplot.plot([0, a])",
        "boxed": "walk = gd.animate(gd.descend('x^2', 1, 0.1))\n"
        f"ipywidgets.VBox([ipywidgets.Label({LABEL!r}), ipywidgets.HBox([walk])])",
        "linked": "ipywidgets.VBox([ipywidgets.IntSlider(), walk])",
        "stale": "row = []\nfor c in 1, 2:\n"
        "    row.append(gd.explore(lambda t: (t - c)**2, 0, 0.5, max_steps=3))\n"
        "ipywidgets.HBox(row[:1])",
        "exercise": "gd.check.step(lambda theta, slope, alpha: ...)",
        "slider": "ipywidgets.IntSlider()",
        "log": "log = ipywidgets.Output()\nlog",
        "logging": "with log:\n    print('later')",
    }
    folder = tmp_path_factory.mktemp("teacher")
    (folder / "label.txt").write_text(LABEL)
    kernel = {"name": "only-on-her-laptop", "display_name": "Hers"}
    notebook = write(folder / "a.ipynb", *map(code, sources.values()), kernelspec=kernel)
    before = notebook.read_bytes()
    export_site(folder / "site", [notebook])
    assert notebook.read_bytes() == before
    cells = read(folder / "site/a.html").select(".cell")
    return {name: cell.select(".output") for name, cell in zip(sources, cells, strict=True)}


def test_outputs_are_shown(outputs):
    assert [output.text for output in outputs["printed"]] == [f"{LABEL}\n"]
    assert r"\frac{\alpha}{2}" in outputs["latex"][0].select_one(".tex").text
    assert "50%25%20%CE%B1" in outputs["svg"][0].img["src"]


@pytest.mark.parametrize("name", ["noted", "interact"])
def test_what_needs_a_kernel_is_a_still_and_says_so(outputs, name):
    still, line = outputs[name]
    assert still.img["src"].startswith("data:image/png;base64,")
    assert line.text == stills.STILL


def test_a_player_in_a_box_is_live(outputs):
    label, player = outputs["boxed"]
    assert (label.text, len(player.select(".gdviz-saved"))) == (LABEL, 1)
    player, line = outputs["linked"]
    assert (len(player.select(".gdviz-saved")), line.text) == (1, stills.BESIDE_PLAYER)


def test_a_player_whose_function_has_changed_keeps_its_own_run(outputs):
    (player,) = (output.div for output in outputs["stale"])
    packet = zlib.decompress(base64.b64decode(player["data-tables"]))
    header = json.loads(packet[4 : 4 + int.from_bytes(packet[:4], "little")])
    (table,) = header["groups"][0]["tables"]
    assert "= 1, J = 0" in table["verdicts"][0]["text"]
    assert player["data-fixed"].startswith("α = 0.5, start")


def test_an_exercise_does_not_ask_to_be_run(outputs):
    (feedback,) = outputs["exercise"]
    assert "open this notebook in JupyterLab" in feedback.text
    assert "run its cell" not in feedback.text


def test_a_widget_with_no_picture_leaves_a_line(outputs):
    assert [output.text for output in outputs["slider"]] == [stills.NO_STILL]


def test_a_widget_shows_what_later_cells_put_in_it(outputs):
    assert [output.text for output in outputs["log"]] == ["later\n"]


def test_many_players_share_the_page(tmp_path, monkeypatch):
    monkeypatch.setattr(site, "PAGE_BYTES", 400_000)
    loop = "import gdviz as gd\nfor s in 1, 2, 3:\n    display(gd.explore('x^2', s, 0.1))"
    export_site(tmp_path, [write(tmp_path / "a.ipynb", code(loop))])
    html = (tmp_path / "a.html").read_bytes()
    assert len(pages.player_sizes(html)) == 3
    assert 200_000 < len(html) <= 400_000


def test_a_page_that_cannot_fit_is_refused(tmp_path, no_kernel):
    (tmp_path / "photo.png").write_bytes(bytes(8_000_000))
    with pytest.raises(ValueError, match=r"10\.\d MB, and the limit is 10 MB"):
        export_site(tmp_path, [write(tmp_path / "a.ipynb", markdown("![](photo.png)"))])


def test_output_widgets_do_not_stall_the_export(tmp_path):
    """Each one has a small chance of hiding its cell's reply, so this takes many."""
    cells = [code("@ipywidgets.interact\ndef draw(a=7):\n    print(a)") for _ in range(150)]
    notebook = write(tmp_path / "many.ipynb", code("import ipywidgets"), *cells)
    command = [Path(sys.executable).with_name("gdviz"), "export", tmp_path / "site", notebook]
    subprocess.run(command, check=True, timeout=300)
    assert len(read(tmp_path / "site/many.html").select(".needs-python")) == 150


@pytest.mark.parametrize(
    ("heading", "title"),
    [
        (r"Finding $\theta^*$", "Finding θ*"),
        (r"Why $\alpha < \frac{2}{\lambda}$ & $\nabla J \to 0$", "Why α < 2/λ & ∇ J → 0"),
        (r"$\mathbf{w} \cdot x$ for \$5", "w · x for $5"),
    ],
)
def test_a_tab_shows_no_latex(tmp_path, heading, title):
    assert render(tmp_path, markdown(f"# {heading}")).title.text == title


def test_exporting_one_by_one_links_the_pages_as_exporting_together_does(
    tmp_path, no_kernel, capsys
):
    text = "# Two\n\n[on](./week%2010.ipynb#End) [other](old/week%2010.ipynb)"
    notebooks = [
        write(tmp_path / "week2.ipynb", markdown(text)),
        write(tmp_path / "week 10.ipynb", markdown(r"# Ten & $\alpha$")),
    ]
    apart, together = tmp_path / "apart", tmp_path / "together"
    export_site(apart, notebooks[:1])
    assert "week2.ipynb: the link to week 10.ipynb is plain text" in capsys.readouterr().err
    export_site(apart, notebooks[1:])
    export_site(together, notebooks)
    for file in together.iterdir():
        assert (apart / file.name).read_bytes() == file.read_bytes()
    page = read(apart / "week2.html")
    assert [link["href"] for link in page.select("main [href]")] == ["week%2010.html#End"]
    assert page.select_one("[rel=next]").text == "NextTen & α"
    (apart / "week 10.html").unlink()
    export_site(apart, [write(tmp_path / "week11.ipynb")])
    assert read(apart / "week2.html").select_one("[rel=next]")["href"] == "week11.html"


def test_a_teachers_notebook_finds_the_file_that_the_one_before_wrote(tmp_path):
    writer = write(tmp_path / "a.ipynb", code("import time; time.sleep(1)\nopen('x', 'w').close()"))
    reader = write(tmp_path / "b.ipynb", code("import os\nprint('found' * os.path.exists('x'), 7)"))
    export_site(tmp_path / "site", [writer, reader])
    assert "found 7" in read(tmp_path / "site/b.html").text


def test_the_export_holds_back_the_warning_that_zmq_gives_on_windows(tmp_path, monkeypatch):
    def run(notebook, *_):
        warnings.warn("Proactor event loop does not implement add_reader", RuntimeWarning, 1)
        return notebook, []

    monkeypatch.setattr(site, "run", run)
    with warnings.catch_warnings(record=True, action="always") as given:
        export_site(tmp_path, [Path("00")])
    assert not [each for each in given if "Proactor" in str(each.message)]
