"""Pictures of gene expression programming: a gene, its tree, and a run's progress."""

from collections.abc import Sequence
from itertools import count

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.patches import Rectangle

from damlib._types import Ints
from damlib.gep import FUNCTIONS, Layout, Node, decode, spell_gene
from damlib.plots.style import COLOURS, axes_or_new

__all__ = ["plot_gene", "plot_history", "plot_tree"]

_POWERS = {"^2": "x²", "^3": "x³", "^4": "x⁴", "^5": "x⁵"}
_TYPESET = {"*": "×", "-": "−", "sqrt": "√", **_POWERS}
_FUNCTION_FILL, _TERMINAL_FILL = "#BFE0F5", "#FCE9C0"


def plot_gene(gene: Ints, layout: Layout, inputs: Sequence[str], ax: Axes | None = None) -> Axes:
    """Draw a gene as numbered boxes under "head" and "tail". Unread symbols are dashed.

    Parameters
    ----------
    gene : ndarray
        One row of a chromosome.
    layout : Layout
        The gene's layout.
    inputs : sequence of str
        The names of the inputs.
    ax : Axes, optional
        Where to draw; a new figure by default.

    Examples
    --------
    >>> from damlib.gep import gene_layout, read_gene
    >>> from damlib.plots.style import new_figure
    >>> layout = gene_layout(1, head_length=2)
    >>> ax = plot_gene(read_gene("+", layout, ["a"]), layout, ["a"], new_figure()[1])
    >>> len(ax.patches)
    5
    """
    ax = axes_or_new(ax)
    signs, n_read = spell_gene(gene, layout, inputs), decode(gene, layout, inputs).size
    function_signs = [function.sign for function in FUNCTIONS.values()]
    for position, sign in enumerate(signs, start=1):
        read = position <= n_read
        fill = _FUNCTION_FILL if sign in function_signs else _TERMINAL_FILL
        colour = COLOURS["black" if read else "grey"]
        box = Rectangle((position - 0.45, 0), 0.9, 0.9, ec=colour, fc=fill if read else "white")
        box.set_linestyle("-" if read else "--")
        ax.add_patch(box)
        text = _TYPESET.get(sign, sign)
        ax.text(position, 0.43, text, ha="center", va="center", color=colour, parse_math=False)
        ax.text(position, -0.12, str(position), ha="center", va="top", size="small")
    for name, first, last in (("head", 1, layout.head), ("tail", layout.head + 1, len(signs))):
        left, right = first - 0.45, last + 0.45
        ax.plot([left, left, right, right], [1.02, 1.15, 1.15, 1.02], "-k", linewidth=1)
        ax.text((first + last) / 2, 1.22, name, ha="center", va="bottom")
    ax.set(xlim=(0.4, len(signs) + 0.6), ylim=(-0.5, 1.7))
    ax.set_axis_off()
    return ax


def plot_tree(tree: Node, ax: Axes | None = None) -> Axes:
    """Draw an expression tree from the root down: functions round, terminals square.

    Parameters
    ----------
    tree : Node
        The root, such as one of a fitted model's ``trees_``.
    ax : Axes, optional
        Where to draw; a new figure by default.

    Examples
    --------
    >>> from damlib.plots.style import new_figure
    >>> tree = Node("function", "mul", [Node("input", "H"), Node("constant", 0.002)])
    >>> [text.get_text() for text in plot_tree(tree, new_figure()[1]).texts]
    ['H', '0.002', '×']
    """
    axes = axes_or_new(ax)
    leaves = count()
    branches: list[list[tuple[float, int]]] = []

    def draw(node: Node, level: int) -> tuple[float, int]:
        """Give each leaf a column of its own, and put each function over its arguments."""
        below = [draw(child, level - 1) for child in node.children]
        x = (below[0][0] + below[-1][0]) / 2 if below else next(leaves)
        branches.extend([(x, level), point] for point in below)
        style = "circle,pad=0.25" if below else "square,pad=0.25"
        box = {"boxstyle": style, "fc": _FUNCTION_FILL if below else _TERMINAL_FILL, "lw": 0.8}
        label = axes.text(x, level, _label(node), ha="center", va="center", bbox=box)
        label.set_parse_math(False)
        label.set_in_layout(False)
        return x, level

    draw(tree, 0)
    axes.add_collection(LineCollection(branches, colors="black", linewidths=0.9))
    lowest = min((child[1] for _, child in branches), default=0)
    axes.set(xlim=(-0.7, next(leaves) - 0.3), ylim=(lowest - 0.45, 0.45))
    axes.set_axis_off()
    return axes


def plot_history(history: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """Draw the best and the median training RMSE by generation.

    The scale is logarithmic, so an error of zero falls off the bottom.

    Parameters
    ----------
    history : DataFrame
        The ``history_`` of a ``GEPRegressor`` fitted to a target in metres.
    ax : Axes, optional
        Where to draw; a new figure by default.

    Examples
    --------
    >>> from damlib.plots.style import new_figure
    >>> history = pd.DataFrame({"best_rmse": [0.3, 0.1], "median_rmse": [9.0, 2.0]})
    >>> best = plot_history(history, new_figure()[1]).lines[-1]
    >>> best.get_label(), best.get_ydata().tolist()
    ('Best', [0.3, 0.1])
    """
    ax = axes_or_new(ax)
    ax.plot(
        history["median_rmse"], ":o", color=COLOURS["grey"], lw=1.2, label="Median", markevery=[-1]
    )
    ax.plot(history["best_rmse"], "-o", color=COLOURS["blue"], label="Best", markevery=[-1])
    ax.set(xlabel="Generation", ylabel="Training RMSE (m)", yscale="log")
    ax.legend(loc="upper right")
    return ax


def _label(node: Node) -> str:
    if node.kind == "constant":
        three_digits = float(f"{node.value:.3g}")
        return f"{three_digits:g}".replace("-", "−")
    if node.kind == "input":
        return str(node.value)
    sign = FUNCTIONS[str(node.value)].sign
    return _TYPESET.get(sign, sign)
