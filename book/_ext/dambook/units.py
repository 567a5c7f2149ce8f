"""Keep a number on one line with its unit, or with its "Eq."."""

import re

from docutils import nodes
from sphinx.application import Sphinx

_UNIT = r" (?=(?:mm|cm|m|km|g|s|ms|yr|MPa|MB|GB)\b(?![-'’]))"
_EQUATION = r"(?<=\bEq\.) (?=\d)"


def keep_with_numbers(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    """Make the space before a unit unbreakable, whether the number was typed or glued."""
    after_digit = False
    for text in list(doctree.findall(nodes.Text)):
        if not isinstance(text.parent, nodes.literal | nodes.FixedTextElement | nodes.math):
            number = r"(?:^|(?<=\d))" if after_digit else r"(?<=\d)"
            joined = re.sub(f"{number}{_UNIT}|{_EQUATION}", "\N{NO-BREAK SPACE}", str(text))
            if joined != text:
                text.parent.replace(text, nodes.Text(joined))
        after_digit = text[-1:].isdigit() if text else after_digit
