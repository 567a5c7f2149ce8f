"""From genes to numbers: the value of each gene, their linking, and each chromosome's error."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import gen_batches

from damlib._checks import check_choice
from damlib._types import Floats, Ints
from damlib.gep.genes import Layout
from damlib.gep.steps import NO_STEP, PASS, SLOTS, list_steps, run_steps
from damlib.gep.weights import eliminate

__all__ = ["Scorer", "Scores", "express"]

# Cases at a time, and the most steps at a time: few enough to stay in the processor's cache.
BLOCK, BATCH = 256, 10_000


class Scores(NamedTuple):
    """What a :class:`Scorer` finds, with an entry for each chromosome.

    Attributes
    ----------
    rmse : ndarray
        The root mean square error; infinite if the formula is undefined for any case.
    size : ndarray
        The number of symbols that are read, over all genes.
    weights : ndarray
        The intercept, then the weight of each term.

    Examples
    --------
    >>> from damlib.gep import gene_layout, read_gene
    >>> layout = gene_layout(1, head_length=1)
    >>> scorer = Scorer(layout, 1, [[1], [2], [3]], [3, 9, 19], least_squares=True)
    >>> scores = scorer.score(np.array([[read_gene("* a a", layout, ["a"])]]))
    >>> scores.size, scores.weights.round(6)
    (array([3]), array([[1., 2.]]))
    """

    rmse: Floats
    size: Ints
    weights: Floats


class Scorer:
    """Measures populations against one set of cases.

    Parameters
    ----------
    layout : Layout
        From :func:`gene_layout`.
    n_genes : int
        The genes in a chromosome.
    X, y : array-like
        The cases.
    linking : {"add", "mul"}
        The formula is the sum of its terms. With ``"add"`` each gene is a term, and with
        ``"mul"`` their product is the only one.
    least_squares : bool
        Give the terms the intercept and weights that fit ``y`` best (Keijzer, 2003), and not
        0 and 1.

    Examples
    --------
    >>> from damlib.gep import gene_layout, read_gene
    >>> layout = gene_layout(1, head_length=1)
    >>> population = np.array([[read_gene(text, layout, ["a"])] for text in "+*"])
    >>> Scorer(layout, 1, [[1], [3]], [2, 6]).score(population).rmse.round(2)
    array([0.  , 2.24])
    """

    def __init__(
        self,
        layout: Layout,
        n_genes: int,
        X: ArrayLike,
        y: ArrayLike,
        linking: str = "add",
        least_squares: bool = False,
    ) -> None:
        check_choice("linking", linking, ("add", "mul"))
        columns, target = np.asarray(X, dtype=float).T, np.asarray(y, dtype=float)
        if columns.shape != (layout.n_inputs, target.size) or not target.size:
            raise ValueError(f"X must have {layout.n_inputs} columns, and a row for each y.")
        self.layout, self.n_genes, self.least_squares = layout, n_genes, bool(least_squares)
        self.n_cases, self.n_terms = target.size, n_genes if linking == "add" else 1
        self._cases = np.array([np.ones(target.size), target, *columns])
        most_steps = n_genes * (1 + layout.head + layout.tail) + (self.n_terms + 2) ** 2
        self._batch = max(1, BATCH // most_steps)
        self._steps = np.full((len(self._cases) + self._batch * most_steps, 3), NO_STEP)
        self._slots = np.zeros(SLOTS, np.int64)
        self._table = np.empty((0, 0))

    def score(self, population: Ints) -> Scores:
        """Return each chromosome's error, size and weights."""
        sizes, parts = np.zeros(len(population), np.int64), []
        for start in range(0, len(population), self._batch):
            batch = slice(start, start + self._batch)
            steps, _, places = self._plan(population[batch], sizes[batch])
            totals = np.zeros((len(steps), 3))
            run_steps(steps, self._cases, self._table, totals)
            parts.append(totals.take(places))
        sums = np.concatenate(parts, axis=2)
        weights = np.ones((1 + self.n_terms, len(population)))
        weights[0] = 0.0
        if self.least_squares:
            eliminate(sums, weights)
        squared_errors = np.fmin(sums[-1, -1], np.inf)  # fmin turns NaN into infinity
        return Scores(np.sqrt(squared_errors / self.n_cases), sizes, weights.T)

    def terms(self, chromosome: Ints) -> Floats:
        """Return one chromosome's terms, a row for each term and a column for each case."""
        steps, rows, _ = self._plan(chromosome[None], np.zeros(1, np.int64))
        terms = np.empty((self.n_terms, self.n_cases))
        for block in gen_batches(self.n_cases, BLOCK):
            run_steps(steps, self._cases[:, block].copy(), self._table, np.zeros((len(steps), 3)))
            terms[:, block] = self._table[rows[0, 1:-1], : block.stop - block.start]
        return terms

    def _plan(self, population: Ints, sizes: Ints) -> tuple[Ints, Ints, Ints]:
        """Return the steps, rows and places of ``list_steps``, and make room in the table."""
        layout, order = self.layout, self.n_terms + 2
        if population.shape[1:] != (self.n_genes, layout.length):
            raise ValueError(
                f"A chromosome must be {self.n_genes} genes of length {layout.length}."
            )
        rows = np.empty((len(population), order), np.int64)
        places = np.zeros((order, order, len(population)), np.int64)
        n_rows = list_steps(
            population, layout, self.least_squares, self._steps, self._slots, rows, sizes, places
        )
        if n_rows > len(self._table):
            self._table = _aligned_zeros(2 * n_rows, min(self.n_cases, BLOCK))
        return self._steps[:n_rows], rows, places


def express(chromosome: Ints, layout: Layout, X: ArrayLike, linking: str = "add") -> Floats:
    """Return a chromosome's terms, a row for each term and a column for each case.

    With ``linking="add"`` each gene is a term; with ``"mul"`` their product is the only one.

    Examples
    --------
    >>> from damlib.gep import gene_layout, read_gene
    >>> layout = gene_layout(1, head_length=6)
    >>> quartic = read_gene("* + + / * * a a a a a a a", layout, ["a"])
    >>> express(np.array([quartic]), layout, [[1], [2], [3]])
    array([[  4.,  30., 120.]])
    """
    no_target = np.zeros(np.shape(X)[:1])
    return Scorer(layout, len(chromosome), X, no_target, linking).terms(chromosome)


def _aligned_zeros(n_rows: int, n_cases: int) -> Floats:
    """Make a table whose rows each start on a 64-byte cache line, which saves a third in time."""
    width = n_cases + -n_cases % PASS
    memory = np.zeros(n_rows * width + 8)
    start = -memory.ctypes.data % 64 // 8
    return memory[start : start + n_rows * width].reshape(n_rows, width)
