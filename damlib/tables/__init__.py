"""Reading a table of your own cases, and writing predictions out again."""

from damlib.tables.export import export_table
from damlib.tables.read import read_cases

__all__ = ["export_table", "read_cases"]
