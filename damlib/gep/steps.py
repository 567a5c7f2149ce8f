"""A population as one list of steps, each of which fills a row of a spreadsheet.

The spreadsheet has a column for each case. Its first rows are ones, y and the inputs. Step r is
``(symbol, a, b)``: row r is that function of rows a and b. Relatives share most of their branches,
so a step that is in the list already is not listed again.
"""

import numpy as np
from numba import njit
from numba.extending import register_jitable

from damlib._types import Floats, Ints
from damlib.gep.functions import ADD, ARITY, CONSTANT, FIRST_INPUT, MUL, SUB, apply_function
from damlib.gep.genes import MILLION, Layout

__all__: list[str] = []

ONES, Y, INPUTS = range(3)
SUMS = -1  # this step fills no row, but three totals over the cases: of a × b, a × a and a
NO_STEP = -2  # stands in the list for each of the first rows
PASS = 32  # a sum is fastest over a multiple of this many cases
SLOTS = 8192  # several times the number of steps in a generation


@njit(cache=True, error_model="numpy")
def list_steps(
    population: Ints,
    layout: Layout,
    least_squares: bool,
    steps: Ints,
    slots: Ints,
    rows: Ints,
    sizes: Ints,
    places: Ints,
) -> int:
    """Fill ``steps``, and return the number of rows that they need.

    Each chromosome's line of ``rows`` is left holding the rows of ones, its terms and y. Its
    ``places`` say where, in the flattened totals, to find the upper triangle of their normal
    equations or, without ``least_squares``, only the corner: the sum of squared errors.
    """
    n_terms, n_rows = rows.shape[1] - 2, INPUTS + layout.n_inputs
    node_rows = np.empty(layout.head + layout.tail, np.int64)
    for member in range(population.shape[0]):
        rows[member, 0], rows[member, -1] = ONES, Y
        for g in range(population.shape[1]):
            gene = population[member, g]
            # Read forwards to find where the tree ends, and the row of each input and constant.
            node, end, domain = 0, 1, layout.head + layout.tail
            while node < end:
                symbol = gene[node]
                if symbol < CONSTANT:
                    end += ARITY[symbol]
                elif symbol == CONSTANT:
                    value = gene[layout.head + 2 * layout.tail + gene[domain]]
                    node_rows[node], n_rows = _row_for(symbol, value, value, steps, slots, n_rows)
                    domain += 1
                else:
                    node_rows[node] = INPUTS + symbol - FIRST_INPUT
                node += 1
            sizes[member] += end
            # Work backwards: the last function's arguments are the last symbols, and so on up.
            for node in range(end - 1, -1, -1):
                symbol = gene[node]
                if symbol < CONSTANT:
                    a, b = node_rows[end - ARITY[symbol]], node_rows[end - 1]
                    node_rows[node], n_rows = _row_for(symbol, a, b, steps, slots, n_rows)
                    end -= ARITY[symbol]
            if g < n_terms:
                rows[member, 1 + g] = node_rows[0]
            else:  # linking by multiplication
                a, b = rows[member, 1], node_rows[0]
                rows[member, 1], n_rows = _row_for(MUL, a, b, steps, slots, n_rows)

        if least_squares:
            for j in range(n_terms + 2):
                row, n_rows = _row_for(SUMS, rows[member, j], Y, steps, slots, n_rows)
                places[j, -1, member] = 3 * row
                places[j, j, member], places[0, j, member] = 3 * row + 1, 3 * row + 2
            for j in range(1, n_terms):
                for k in range(j + 1, n_terms + 1):
                    a, b = rows[member, j], rows[member, k]
                    row, n_rows = _row_for(SUMS, a, b, steps, slots, n_rows)
                    places[j, k, member] = 3 * row
        else:
            error, n_rows = _row_for(SUB, rows[member, 1], Y, steps, slots, n_rows)
            for j in range(2, n_terms + 1):
                error, n_rows = _row_for(ADD, error, rows[member, j], steps, slots, n_rows)
            row, n_rows = _row_for(SUMS, error, error, steps, slots, n_rows)
            places[-1, -1, member] = 3 * row
    return n_rows


@register_jitable
def _row_for(symbol: int, a: int, b: int, steps: Ints, slots: Ints, n_rows: int) -> tuple[int, int]:
    """Return a step's row, listing it if it is new, and the number of rows now in use.

    A slot remembers the last step that hashed to it. Forgetting one only repeats its work.
    """
    slot = (symbol + 31 * a + 2003 * b) % SLOTS
    row = slots[slot]
    if row < n_rows and steps[row, 0] == symbol and steps[row, 1] == a and steps[row, 2] == b:
        return row, n_rows
    steps[n_rows, 0], steps[n_rows, 1], steps[n_rows, 2] = symbol, a, b
    slots[slot] = n_rows
    return n_rows, n_rows + 1


@njit(cache=True, error_model="numpy")
def run_steps(steps: Ints, cases: Floats, table: Floats, totals: Floats) -> None:
    """Work down ``table`` for one block of cases after another, adding to ``totals``."""
    for start in range(0, cases.shape[1], table.shape[1]):
        n_cases = min(table.shape[1], cases.shape[1] - start)
        padded = n_cases + -n_cases % PASS
        for row in range(len(steps)):
            symbol, a, b = steps[row, 0], steps[row, 1], steps[row, 2]
            if row < len(cases):
                for i in range(n_cases):
                    table[row, i] = cases[row, start + i]
            elif symbol == SUMS:
                _add_sums(table, padded, a, b, totals, row)
                continue
            elif symbol == CONSTANT:
                for i in range(n_cases):
                    table[row, i] = a / MILLION
            else:
                apply_function(symbol, table, n_cases, a, b, row)
            for i in range(n_cases, padded):
                table[row, i] = 0.0


# These flags only let a sum be taken in any order, several cases at once. NaN is still NaN.
@register_jitable(fastmath={"reassoc", "contract"})
def _add_sums(table: Floats, n_cases: int, a: int, b: int, totals: Floats, row: int) -> None:
    product = square = total = 0.0
    for i in range(n_cases):
        product += table[a, i] * table[b, i]
        square += table[a, i] * table[a, i]
        total += table[a, i]
    totals[row, 0] += product
    totals[row, 1] += square
    totals[row, 2] += total
