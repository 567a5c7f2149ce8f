"""Fill the API pages with every name that an ``__all__`` of damlib lists."""

import inspect
import pkgutil
import re
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from docutils import nodes
from sphinx.addnodes import pending_xref
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.pycode import ModuleAnalyzer
from sphinx.util import logging

FRONT_PAGE = "book/reference/api"
_MARKER = re.compile(r"(?m)^% api: (.+)$")
# scikit-learn adds these to every estimator, with links into its own manual.
_ADDED = "set_fit_request, set_predict_request, set_score_request"


class Name(NamedTuple):
    """A public name, and the outermost package that it can be imported from."""

    source: str
    name: str
    value: object
    # The docstring or, for a constant, its ``#:`` comment.
    text: str

    @property
    def kind(self) -> str:
        """Whether it is a ``class``, a ``function`` or ``data``."""
        if inspect.isclass(self.value):
            return "class"
        return "function" if inspect.isroutine(inspect.unwrap(self.value)) else "data"


def _exports(module: str) -> dict[str, object]:
    found = import_module(module)
    return {name: getattr(found, name) for name in getattr(found, "__all__", [])}


def _describe(module: str, name: str, value: object) -> Name:
    outermost_first = (module.rsplit(".", up)[0] for up in range(module.count("."), -1, -1))
    source = next(path for path in outermost_first if _exports(path).get(name) is value)
    found = Name(source, name, value, inspect.cleandoc(value.__doc__ or ""))
    if found.kind != "data":
        return found
    comment = ModuleAnalyzer.for_module(module).find_attr_docs().get(("", name), [])
    return found._replace(text=" ".join(comment).strip())


@cache
def public_names() -> dict[str, list[Name]]:
    """Return the names of each module that has any, in the order of its source."""
    walk = pkgutil.walk_packages(import_module("damlib").__path__, "damlib.")
    exports = {module.name: _exports(module.name) for module in walk if "._" not in module.name}
    found = {}
    for module, names in exports.items():
        # A package hands on its modules' names, which are described where they are defined.
        inner = {
            name for other in exports if other.startswith(f"{module}.") for name in exports[other]
        }
        own = [name for name in vars(import_module(module)) if name in names.keys() - inner]
        if own:
            found[module] = [_describe(module, name, names[name]) for name in own]
    return found


def modules_of(page: str) -> list[str]:
    """Return the modules that a page's comment ``% api: a b.c`` asks for, in that order."""
    wanted = [f"damlib.{word}." for line in _MARKER.findall(page) for word in line.split()]
    found = [name for start in wanted for name in public_names() if f"{name}.".startswith(start)]
    return list(dict.fromkeys(found))


def misplaced_modules(pages: Path) -> list[str]:
    """Return the modules with public names that are not on exactly one of the folder's pages."""
    shown = [name for page in pages.glob("*.md") for name in modules_of(page.read_text("utf-8"))]
    return [name for name in public_names() if shown.count(name) != 1]


def _summary(names: list[Name]) -> Iterator[str]:
    sources = [entry.source for entry in names]
    names = sorted(names, key=lambda entry: (entry.source != "damlib", sources.index(entry.source)))
    for source, group in groupby(names, lambda entry: entry.source):
        yield f"From ``{source}``:\n\n.. list-table::\n   :class: damlib-names\n   :widths: 1 2\n"
        for entry in group:
            end = r"(?<=\.) (?=[A-Z`])" if entry.kind == "data" else "\n"
            yield f"   * - :obj:`~{source}.{entry.name}`\n     - {re.split(end, entry.text)[0]}"
        yield ""


def _entry(entry: Name) -> str:
    context = f".. currentmodule:: {entry.source}\n\n"
    if entry.kind == "data":
        short = re.fullmatch(r"[^\n<]{1,100}", repr(entry.value))
        value = f"   :value: {short[0]}\n" if short else ""
        return f"{context}.. data:: {entry.name}\n{value}\n   {entry.text}\n"
    # A named tuple's fields are described in its docstring.
    hidden = ", ".join([_ADDED, *getattr(entry.value, "_fields", [])])
    members = f"   :members:\n   :exclude-members: {hidden}\n" if entry.kind == "class" else ""
    return f"{context}.. auto{entry.kind}:: {entry.name}\n{members}"


def _reference(modules: list[str]) -> Iterator[str]:
    names = [entry for module in modules for entry in public_names()[module]]
    paths = {f"{entry.source}.{entry.name}" for entry in names}
    yield from ("```{eval-rst}", *_summary(names), "```")
    for module in modules:
        yield f"\n## `{module.rpartition('.')[2]}`\n\n```{{eval-rst}}\n.. automodule:: {module}"
        # A function can share its module's path, and links then mean the function.
        yield "   :no-index:\n" if module in paths else ""
        yield from (*map(_entry, public_names()[module]), "```")


def fill_api_page(app: Sphinx, docname: str, source: list[str]) -> None:
    """Replace a comment ``% api: ...`` with a summary of those modules' names, then the details."""
    if docname.startswith(FRONT_PAGE):
        source[0] = _MARKER.sub(lambda line: "\n".join(_reference(modules_of(line[0]))), source[0])
        for module in misplaced_modules(Path(app.srcdir) / FRONT_PAGE):
            message = f"{module} must be on exactly one page of {FRONT_PAGE}/"
            logging.getLogger(__name__).warning(message, once=True)


def keep_quotes_straight(app: Sphinx, domain: str, kind: str, content: nodes.Element) -> None:
    """Leave a docstring's quotation marks as typed, so that a value can be copied into code."""
    content["support_smartquotes"] = False


def resolve_by_name(
    app: Sphinx, env: BuildEnvironment, node: pending_xref, text: nodes.Element
) -> nodes.Element | None:
    """Link a name that is documented under another of its import paths."""
    if node["refdomain"] != "py":
        return None
    domain, name = env.get_domain("py"), node["reftarget"].rpartition(".")[2]
    links = domain.resolve_any_xref(env, node["refdoc"], app.builder, name, node, text)
    if len(links) == 1:
        return links[0][1]
    # Other libraries' names stay as text. A missing name of ours is reported.
    return None if node["reftarget"].startswith("damlib") else text
