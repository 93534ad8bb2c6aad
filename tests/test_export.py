"""`gdviz export`, as far as it can be judged without a browser."""

import base64
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell as code
from nbformat.v4 import new_markdown_cell as markdown
from nbformat.v4 import new_notebook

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
    return BeautifulSoup(pages.page(chapter, chapter.notebook, [chapter, other]), "html.parser")


@pytest.fixture
def no_kernel(monkeypatch):
    monkeypatch.setattr(site, "run", lambda notebook, *_: notebook)


@pytest.mark.parametrize(
    ("source", "place"),
    [
        (r"So $\alpha_1 * x_1 * y$.", "p > math[display=inline]"),
        ("$$\n\\alpha\n- 1\n$$", "math[display=block]"),
        (r"\begin{equation}\alpha\label{a}\end{equation}", "math[display=block]"),
        (r"## The rate $\alpha$", "h2 math"),
        ("1. First\n   $$\\alpha$$\n2. Second", "li math"),
        ("> $$\n> \\alpha\n> $$", "blockquote math"),
        ("| a | b |\n|---|---|\n| 1 | $|\\alpha|$ |", "td:nth-child(2) math"),
        (r"<details><summary>Why $\alpha$?</summary>So.</details>", "summary math"),
        ("<details><summary>Why?</summary>\n\n$\\alpha < 1$\n\n</details>", "details p math"),
    ],
)
def test_equations_are_typeset_wherever_they_stand(source, place):
    soup = prose(source)
    assert "α" in soup.select_one(place).text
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
    assert (soup.text.count("$"), soup.math) == (2, None)


def test_aligned_becomes_rows_and_columns():
    rows = prose(r"$$\begin{aligned} a &= b \\ &= c \end{aligned}$$").select("mtr")
    assert [[cell.text for cell in row("mtd")] for row in rows] == [["a", "=b"], ["", "=c"]]


def test_equations_side_by_side_can_wrap():
    parts = prose(r"$$a = 1 \qquad b = {2 \qquad 3}$$")("math")
    assert [part.text for part in parts] == ["a=1", "b=23"]


def test_text_in_an_equation_stays_text():
    assert prose(rf"$\text{{{LABEL}}}$").mtext.text == LABEL


@pytest.mark.parametrize(
    ("latex", "told"), [("x^", "cannot be read: x"), (r"\oops", "oops is not")]
)
def test_a_broken_equation_is_named(tmp_path, no_kernel, latex, told):
    notebook = write(tmp_path / "a.ipynb", markdown(f"${latex}$"))
    with pytest.raises(ValueError, match=rf"a\.ipynb: .*{told}"):
        export_site(tmp_path / "site", [notebook])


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
    assert [link["href"] for link in main("a")] == ["b%20c.html#End", far]
    assert "gone" in main.text


def test_the_index_lists_titles_as_text(tmp_path, no_kernel):
    first = markdown(f"# `{LABEL}` & co\n\nWhy [$x$](b.ipynb)?\n\nMore.")
    notebooks = [write(tmp_path / "a.ipynb", first), write(tmp_path / "R&D #1.ipynb")]
    index = read(export_site(tmp_path / "site", notebooks))
    assert [(item.a["href"], item.a.text, item.p.text) for item in index("li")] == [
        ("a.html", f"{LABEL} & co", "Why x?"),
        ("R%26D%20%231.html", "R&D #1", ""),
    ]
    assert read(tmp_path / "site/a.html").title.text == f"{LABEL} & co"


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
        patch.setattr(site, "run", lambda notebook, *_: notebook)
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
        "boxed": "ipywidgets.VBox([gd.animate(gd.descend('x^2', 1, 0.1))])",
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
    assert outputs["latex"][0].mfrac.text == "α2"
    assert "50%25%20%CE%B1" in outputs["svg"][0].img["src"]


@pytest.mark.parametrize("name", ["noted", "interact", "boxed"])
def test_what_needs_a_kernel_is_a_still_and_says_so(outputs, name):
    still, line = outputs[name]
    assert still.img["src"].startswith("data:image/png;base64,")
    assert line.text == stills.STILL


def test_a_widget_with_no_picture_leaves_a_line(outputs):
    assert [output.text for output in outputs["slider"]] == [stills.NO_STILL]


def test_a_widget_shows_what_later_cells_put_in_it(outputs):
    assert outputs["log"][0].text == "later\n"


def test_many_players_share_the_page(tmp_path, monkeypatch):
    monkeypatch.setattr(site, "PAGE_BYTES", 400_000)
    loop = "import gdviz as gd\nfor s in 1, 2, 3:\n    display(gd.explore('x^2', s, 0.1))"
    export_site(tmp_path, [write(tmp_path / "a.ipynb", code(loop))])
    html = (tmp_path / "a.html").read_bytes()
    assert len(pages.player_sizes(html)) == 3
    assert 200_000 < len(html) <= 400_000


def test_a_page_that_cannot_fit_is_refused(tmp_path, no_kernel):
    (tmp_path / "photo.png").write_bytes(bytes(8_000_000))
    with pytest.raises(ValueError, match=r"10\.7 MB, and the limit is 10 MB"):
        export_site(tmp_path, [write(tmp_path / "a.ipynb", markdown("![](photo.png)"))])


def test_output_widgets_do_not_stall_the_export(tmp_path):
    """Each one has a small chance of hiding its cell's reply, so this takes many."""
    cells = [code("@ipywidgets.interact\ndef draw(a=7):\n    print(a)") for _ in range(150)]
    notebook = write(tmp_path / "many.ipynb", code("import ipywidgets"), *cells)
    command = [Path(sys.executable).with_name("gdviz"), "export", tmp_path / "site", notebook]
    subprocess.run(command, check=True, timeout=300)
    assert len(read(tmp_path / "site/many.html").select(".needs-python")) == 150
