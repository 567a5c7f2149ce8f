"""The API reference leaves out no public name, and each has an example that pytest runs."""

import doctest
import re
import shutil
from importlib import import_module
from pathlib import Path

import pytest
import yaml
from dambook import api

import damlib

ROOT = Path(__file__).parents[2]
PAGES = ROOT / api.FRONT_PAGE
NAMES = {
    f"{entry.source}.{entry.name}": entry
    for entries in api.public_names().values()
    for entry in entries
}


def test_every_module_is_on_one_page():
    assert api.misplaced_modules(PAGES) == []


def test_a_module_on_no_page_or_on_two_is_reported(tmp_path):
    pages = shutil.copytree(PAGES, tmp_path / "api")
    (pages / "slopes.md").write_text("% api: simulation metrics\n")
    assert api.misplaced_modules(pages) == ["damlib.metrics", "damlib.newmark"]


def test_every_page_is_in_the_contents_and_on_the_front_page():
    chapters = yaml.safe_load((ROOT / "_toc.yml").read_text("utf-8"))["parts"][-1]["chapters"]
    sections = next(item["sections"] for item in chapters if item["file"] == api.FRONT_PAGE)
    linked = re.findall(r"\{ref\}`api-([\w-]+)`", PAGES.with_suffix(".md").read_text("utf-8"))
    assert [Path(section["file"]).name for section in sections] == linked
    assert set(linked) == {page.stem for page in PAGES.glob("*.md")}


def test_top_level_names_are_shown_as_users_import_them():
    front = PAGES.with_suffix(".md").read_text("utf-8")
    top_level = {entry.name for entry in NAMES.values() if entry.source == "damlib"}
    assert top_level == set(damlib.__all__) == set(re.findall(r"`~damlib\.(\w+)`", front))


def test_every_module_says_what_is_public():
    paths = [path for path in (ROOT / "damlib").rglob("*.py") if not path.name.startswith("_")]
    # A set of exercises holds only its answers.
    declared = re.compile(r"(?m)^(__all__|QUESTIONS)\b")
    assert [path for path in paths if not declared.search(path.read_text("utf-8"))] == []


def test_every_name_is_described():
    assert [path for path, entry in NAMES.items() if not entry.text] == []


@pytest.mark.parametrize("module", api.public_names())
def test_every_function_and_class_has_an_example_that_can_fail(module):
    # The finder is the one by which pytest collects the examples that it runs.
    checked = {
        found.name.removeprefix(f"{module}.")
        for found in doctest.DocTestFinder().find(import_module(module))
        if any(line.want and not line.options.get(doctest.SKIP) for line in found.examples)
    }
    needed = {entry.name for entry in api.public_names()[module] if entry.kind != "data"}
    assert needed - checked == set()


def test_pages_import_only_public_names():
    pages = [*ROOT.glob("book/**/*.md"), *ROOT.glob("exercises/*.md"), ROOT / "README.md"]
    statement = re.compile(r"(?m)^from (damlib[\w.]*) import (\([^)]*\)|.*)")
    hidden = [
        f"{page.name}: {module}.{name}"
        for page in pages
        for module, names in statement.findall(page.read_text("utf-8"))
        for name in re.findall(r"(\w+)(?: as \w+)?", re.sub("#.*", "", names))
        if name not in getattr(import_module(module), "__all__", [])
        and not (ROOT / module.replace(".", "/") / f"{name}.py").exists()
        and not (ROOT / module.replace(".", "/") / name).is_dir()
    ]
    assert hidden == []
