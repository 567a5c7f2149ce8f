"""An explorer of the sliding block."""

from matplotlib.figure import Figure

from damlib.explorers.controls import Explorer, Slider
from damlib.newmark import slide, synthetic_record
from damlib.plots.slopes import plot_sliding
from damlib.plots.style import mark_simulated, new_figure

__all__ = ["sliding_block_explorer"]

_STEP_S = 0.01


def _draw(ay_g: float, tp_s: float) -> Figure:
    history = slide(synthetic_record(tp_s=tp_s, step_s=_STEP_S), _STEP_S, ay_g)
    figure, axes = new_figure(rows=3, height=5.0, sharex=True)
    plot_sliding(history, ay_g, axes)
    moved = history["displacement_m"].iloc[-1]
    figure.suptitle(f"$a_y$ = {ay_g:g} g, $T_p$ = {tp_s:g} s: the block slides {moved:.2g} m")
    mark_simulated(axes[0])
    return figure


def sliding_block_explorer() -> Explorer:
    """Change a block's yield acceleration, and the period of the synthetic record under it.

    Examples
    --------
    >>> figure = sliding_block_explorer().draw(ay_g=0.4, tp_s=0.4)
    >>> figure.get_suptitle().split(": ")[1]
    'the block slides 0 m'
    """
    yields = [0.025, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4]
    finer_yields = [step / 200 for step in range(2, 81)]
    finer_periods = [step / 20 for step in range(5, 15)]
    controls = [
        Slider("ay_g", "Yield acceleration (g)", yields, default=0.1, live=finer_yields),
        Slider("tp_s", "Earthquake period (s)", [0.25, 0.4, 0.7], default=0.4, live=finer_periods),
    ]
    return Explorer(
        "sliding-block",
        _draw,
        controls,
        alt="A synthetic record with the yield acceleration marked, the block's slip velocity, "
        "and its displacement, which grows in steps.",
    )
