"""The manual's Python examples run, its commands are real, and its links lead somewhere."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
import typer.main

from gazeline.cli.app import app
from gazeline.demo.run import CLIP_FOLDER
from gazeline.media.images import write_image
from gazeline.media.sources import read_frames

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


def pages(chosen):
    return pytest.mark.parametrize("page", list(chosen), ids=lambda page: page.name)


@pages(page for page in PAGES if blocks(page, "python"))
def test_python_examples_run(page, tmp_path, monkeypatch):
    shutil.copy(CLIP_FOLDER / "clip.mp4", tmp_path / "talk.mp4")
    write_image(tmp_path / "photo.jpg", next(read_frames(tmp_path / "talk.mp4")).rgb)
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "example"}
    for block in blocks(page, "python"):
        exec(compile(block, page.name, "exec"), names)


@pages(page for page in PAGES if blocks(page, "sh"))
def test_commands_take_their_options(page):
    commands = typer.main.get_command(app).commands
    script = "".join(blocks(page, "sh")).replace("\\\n", " ")
    for line in re.findall(r"(?:^|/|run )gazeline ([^>|&#\n]+)", script, re.M):
        name, *arguments = shlex.split(re.sub(r"\$\(\(.*?\)\)|\$\w+", "1", line))
        commands[name].make_context(name, arguments)


@pages(PAGES)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings]
