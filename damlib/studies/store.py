"""A long computation that is run once, stored as text, and checked each time it is read.

A result is one CSV file. Its first line is ``#`` and a JSON record: the format version, the
settings (seeds among them), hashes of the data and of the task list, and library versions.
"""

import hashlib
import json
import shutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path
from typing import Any

import pandas as pd
from threadpoolctl import threadpool_limits

from damlib.validation import parallel_results

__all__ = ["StaleResults", "Study"]

FORMAT_VERSION = 1
#: Where the book's own results are kept.
STORED = Path(str(files("damlib.data"))) / "results"
#: Where results on a reader's table are kept, under the working directory.
OWN = Path("damlib-results")
_LIBRARIES = ("damlib", "numpy", "scipy", "pandas", "scikit-learn", "numba", "lightgbm")


class StaleResults(RuntimeError):
    """Stored results are missing, or were made from other data or settings.

    Examples
    --------
    >>> Study("never-run", pd.DataFrame, {}, [], print).results()
    Traceback (most recent call last):
    damlib.studies.store.StaleResults: The study 'never-run' has no stored result. ...
    """


@dataclass(frozen=True)
class Study:
    """A list of independent tasks on one table.

    Parameters
    ----------
    name : str
        The result is ``data/results/<name>.csv``.
    data : callable
        Returns the book's table for this study.
    settings : mapping
        Everything else that decides the result, as JSON values.
    tasks : sequence of mapping
        The keywords of each call of ``run``. A finished task is never run twice.
    run : callable
        ``run(cases, settings, **task)`` returns that task's lines as a DataFrame.

    Examples
    --------
    >>> from damlib.studies.tuning import TUNING
    >>> TUNING.tasks[0]
    {'model': 'XGBoost', 'population': 25}
    >>> TUNING.results().columns.tolist()
    ['model', 'population', 'iteration', 'evaluations', 'cv_rmse', 'settings']
    """

    name: str
    data: Callable[[], pd.DataFrame]
    settings: Mapping[str, Any]
    tasks: Sequence[Mapping[str, Any]]
    run: Callable[..., pd.DataFrame]

    def results(self, cases: pd.DataFrame | None = None, n_jobs: int = -1) -> pd.DataFrame:
        """Return the stored result or, for other ``cases``, compute one and keep it.

        It is kept in the folder ``damlib-results``, and computed by ``n_jobs`` processes.

        Raises
        ------
        StaleResults
            If the book's stored result no longer matches its data or settings.
        """
        ours = self.data()
        if cases is None or _hash_table(cases) == _hash_table(ours):
            return self._read(STORED / f"{self.name}.csv", ours)
        path = OWN / f"{self.name}-{_hash(self._identity(cases))}.csv"
        if not path.exists():
            self.compute(cases, path, n_jobs)
        return self._read(path, cases)

    def compute(self, cases: pd.DataFrame, path: Path, n_jobs: int = -1) -> None:
        """Run the tasks that are not yet done, then replace ``path`` in one step."""
        identity = self._identity(cases)
        parts = path.parent / ".unfinished" / f"{self.name}-{_hash(identity)}"
        parts.mkdir(parents=True, exist_ok=True)
        parts = parts.resolve()
        paths = [parts / f"{number}.csv" for number in range(len(self.tasks))]

        def work(number: int) -> tuple[int, str]:
            # Tables this small gain nothing from threads, and the tasks share the cores.
            with threadpool_limits(1):
                lines = self.run(cases, self.settings, **self.tasks[number])
            return number, _as_text(lines)

        waiting = [number for number, part in enumerate(paths) if not part.exists()]
        for number, text in parallel_results(work, waiting, n_jobs, ordered=False):
            _write_whole(paths[number], text)
        lines = pd.concat(map(_from_text, paths), ignore_index=True)
        record = {"format": FORMAT_VERSION, **identity, "versions": _versions()}
        _write_whole(path, f"# {json.dumps(record)}\n{_as_text(lines)}")
        shutil.rmtree(parts)

    def _identity(self, cases: pd.DataFrame) -> dict[str, Any]:
        settings = json.loads(json.dumps(dict(self.settings)))
        tasks = _hash([dict(task) for task in self.tasks])
        return {"settings": settings, "tasks": tasks, "data": _hash_table(cases)}

    def _read(self, path: Path, cases: pd.DataFrame) -> pd.DataFrame:
        remedy = f"Run: python -m damlib.studies {self.name}"
        if not path.exists():
            raise StaleResults(f"The study {self.name!r} has no stored result. {remedy}")
        with path.open(encoding="utf-8") as file:
            record = json.loads(file.readline().removeprefix("#"))
            changed = [key for key, now in self._identity(cases).items() if record[key] != now]
            if changed:
                what = " and ".join(changed)
                raise StaleResults(f"The {what} of {self.name!r} changed since it ran. {remedy}")
            return _from_text(file)


def _as_text(table: pd.DataFrame) -> str:
    return table.to_csv(index=False, lineterminator="\n")


def _from_text(source: Any) -> pd.DataFrame:
    # Only an empty field is a gap: a model may well be called "None".
    return pd.read_csv(source, keep_default_na=False, na_values=[""])


def _hash(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


def _hash_table(table: pd.DataFrame) -> str:
    # Ten digits, so that a simulated table hashes alike on machines that round differently.
    return _hash(table.to_csv(index=False, lineterminator="\n", float_format="%.10g"))


def _write_whole(path: Path, text: str) -> None:
    draft = path.with_suffix(".draft")
    draft.write_text(text, encoding="utf-8", newline="\n")
    draft.replace(path)


def _versions() -> dict[str, str]:
    import xgboost  # its distribution has two names

    return {name: version(name) for name in _LIBRARIES} | {"xgboost": xgboost.__version__}
