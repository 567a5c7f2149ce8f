"""From a squirrel's position in the unit cube to an estimator's settings."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from scipy.stats import rv_discrete
from sklearn.base import clone

from damlib._types import Floats

__all__ = ["decode_settings"]

# At exactly 0 or 1, a quantile can fall outside its distribution's range.
_MARGIN = 1e-12


def _quantiles(distribution: Any, shares: Floats) -> list[Any]:
    """Return the distribution's values at ``shares``; for a list, positions in it."""
    shares = shares.clip(_MARGIN, 1 - _MARGIN)
    if not hasattr(distribution, "ppf"):
        return (shares * len(distribution)).astype(int).tolist()
    whole = isinstance(getattr(distribution, "dist", distribution), rv_discrete)
    return distribution.ppf(shares).astype(int if whole else float).tolist()


def setting_keys(distributions: Mapping[str, Any], positions: Floats) -> list[tuple[Any, ...]]:
    """Return a hashable key for each position; positions with one key share one setting."""
    columns = map(_quantiles, distributions.values(), positions.T)
    return list(zip(*columns, strict=True))


def setting_from_key(distributions: Mapping[str, Any], key: tuple[Any, ...]) -> dict[str, Any]:
    """Return the setting that a key of :func:`setting_keys` stands for."""
    return {
        name: value if hasattr(options, "ppf") else options[value]
        for (name, options), value in zip(distributions.items(), key, strict=True)
    }


def decode_settings(distributions: Mapping[str, Any], positions: Floats) -> list[dict[str, Any]]:
    """Turn squirrels' positions in the unit cube into settings, through each range's quantiles.

    ``distributions`` is the ``param_distributions`` of :class:`~damlib.SquirrelSearchCV`.
    ``positions`` has a row for each squirrel and a column for each of its entries.

    Examples
    --------
    >>> from scipy.stats import randint
    >>> ranges = {"depth": randint(2, 7), "loss": ["squared", "absolute"]}
    >>> decode_settings(ranges, np.array([[0.0, 0.2], [1.0, 0.9]]))
    [{'depth': 2, 'loss': 'squared'}, {'depth': 6, 'loss': 'absolute'}]
    """
    return [setting_from_key(distributions, key) for key in setting_keys(distributions, positions)]


def check_distributions(distributions: Any, estimator: Any) -> None:
    """Raise a ValueError unless each range is usable and names a setting of ``estimator``."""
    if not isinstance(distributions, Mapping) or not distributions:
        raise ValueError("param_distributions must be a dict of at least one name and its range.")
    for name, options in distributions.items():
        if hasattr(options, "ppf"):
            if not np.isfinite(options.ppf(0.5)):
                raise ValueError(f"The range of {name} is empty: check the order of its ends.")
        elif not isinstance(options, list | range | np.ndarray) or not len(options):
            raise ValueError(
                f"The range of {name} must be a SciPy distribution, such as randint(2, 7), "
                f"or a list of choices, not {options!r}."
            )
    first = decode_settings(distributions, np.full((1, len(distributions)), 0.5))[0]
    clone(estimator).set_params(**clone(first, safe=False))  # names an unknown setting
