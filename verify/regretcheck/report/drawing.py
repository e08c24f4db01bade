"""Draw plots, alone or as panels, to PNG, SVG and PDF. The same plots give the same bytes."""

import io
import logging
import math
import textwrap
import warnings
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any, Literal, TypeAlias

import matplotlib.style
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullLocator

from regretcheck.engine import Curve, Plot

ImageFormat: TypeAlias = Literal["png", "svg", "pdf"]
KINDS: tuple[ImageFormat, ...] = ("png", "svg")
COLUMN_KINDS: tuple[ImageFormat, ...] = (*KINDS, "pdf")

# Okabe and Ito's colours, which the colour-blind can tell apart. Dashes and markers back them up.
_COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#7A5C00", "#000000")
_VIOLATION = "#D55E00"
_INK, _FAINT = "#1D2430", "#5B6472"
_BOUNDS = ((_INK, (5, 2)), ("#009E73", (6, 2, 1.5, 2)), ("#CC79A7", (2.5, 1.5)), ("#E69F00", (9, 2)))
_MARKERS = "os^Dv<>P"
_EAST_ASIAN = ("Noto Sans CJK", "WenQuanYi", "PingFang", "Hiragino Sans", "Microsoft YaHei", "Malgun Gothic")

_STYLE = {
    # Names come from users' files, where a dollar sign is not mathematics.
    "text.parse_math": False,
    "svg.hashsalt": "regretcheck",
    "svg.fonttype": "none",
    "pdf.fonttype": 42,  # publishers refuse Type 3
    "font.size": 9,
    "text.color": _INK,
    "axes.labelcolor": _INK,
    "axes.edgecolor": "#9AA1AC",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": "#E9EBEF",
    "xtick.color": _FAINT,
    "ytick.color": _FAINT,
}

# The layout, in inches. Fixing it aligns the panels, and takes half the time of a layout engine.
_PANEL, _LEFT, _RIGHT, _AXES_HEIGHT, _BELOW_AXES, _LINE = 4.3, 0.92, 0.16, 2.15, 0.5, 0.19
_UNDER_TICKS = 0.28
_LETTERS = 56  # across a panel
_COLUMN, _COLUMN_LETTERS = 3.3, 48  # of a page in two columns
_UNSTAMPED: dict[ImageFormat, dict[str, None]] = {
    "png": {"Software": None},
    "svg": {"Date": None, "Creator": None},
    "pdf": {"CreationDate": None, "Creator": None, "Producer": None},
}
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def render(plots: Sequence[Plot], kind: ImageFormat, *, title: str = "", columns: int = 2) -> bytes:
    """The plots as one image, in rows of `columns` panels."""
    return _saved(lambda: _figure(plots, title, min(columns, len(plots))), kind, dpi=150)


def render_column(plot: Plot, kind: ImageFormat) -> bytes:
    """One plot at the width of a paper's column, with letters of 8 points."""

    def figure() -> Figure:
        matplotlib.rcParams["font.size"] = 8
        title, (columns, lines) = (
            _wrapped(plot.title, _COLUMN_LETTERS - 6),
            _legend_shape(plot, _COLUMN_LETTERS),
        )
        made = Figure(figsize=(_COLUMN, 2.45 + 0.16 * (len(title) + lines)), layout="constrained")
        made.suptitle("\n".join(title), x=0.015, ha="left", size=8, weight="bold")
        look = {"ncols": columns, "frameon": False, "labelspacing": 0.3, "columnspacing": 1.1}
        _legend(
            made, _curves(made.add_subplot(), plot), _COLUMN_LETTERS - 2, loc="outside lower left", **look
        )
        return made

    return _saved(figure, kind, dpi=300)


def draw(axes: Axes, plot: Plot) -> None:
    """On a caller's axes, in the caller's style."""
    _legend(axes, _curves(axes, plot), _COLUMN_LETTERS, fontsize="small")
    axes.set_title("\n".join(_wrapped(plot.title, _COLUMN_LETTERS)), parse_math=False)


def _saved(figure: Callable[[], Figure], kind: ImageFormat, dpi: int) -> bytes:
    image = io.BytesIO()
    style = {**_STYLE, "font.family": _fonts()}
    with matplotlib.style.context(["default", style]), warnings.catch_warnings(record=True) as caught:
        warnings.filterwarnings("ignore", "overflow", module="matplotlib.ticker")  # a tick beyond the axis
        warnings.filterwarnings("always", "Glyph .* missing")
        figure().savefig(image, format=kind, dpi=dpi, metadata=_UNSTAMPED[kind])
    if kind != "svg" and any(str(each.message).startswith("Glyph") for each in caught):
        logging.getLogger(__name__).warning(
            f"No installed font has some letters of a figure, so its {kind.upper()} shows boxes. Its SVG "
            "keeps them as text; or install a font such as Noto Sans CJK."
        )
    return image.getvalue()


@cache
def _fonts() -> list[str]:
    """matplotlib's own, and then those installed that have Chinese, Japanese or Korean."""
    installed = {font.name for font in fontManager.ttflist}
    return ["sans-serif", *sorted(name for name in installed if name.startswith(_EAST_ASIAN))]


def write_figure(plots: Sequence[Plot], stem: Path, *, title: str = "", columns: int = 2) -> None:
    """Write STEM.png and STEM.svg."""
    for kind in KINDS:
        stem.with_name(f"{stem.name}.{kind}").write_bytes(render(plots, kind, title=title, columns=columns))


def number_text(value: float, digits: int = 4, *, powers: bool = False) -> str:
    """A number for a reader: 1,250 or 0.03 or 2.5×10⁻⁷. With `powers`, always the last form."""
    if not math.isfinite(value):
        text = str(value).replace("inf", "∞")
    elif value == 0 or (1e-3 <= abs(value) < 1e5 and not powers):
        text = f"{float(f'{value:.{digits}g}') + 0:,.15g}"
    else:
        mantissa, _, exponent = f"{value:.{digits - 1}e}".partition("e")
        factor = {1.0: "", -1.0: "-"}.get(float(mantissa), f"{float(mantissa):.15g}×")
        text = f"{factor}10{str(int(exponent)).translate(_SUPERSCRIPTS)}"
    return text.replace("-", "−")


def _wrapped(text: str, width: int, most: int = 3) -> list[str]:
    shown = "".join(character if character.isprintable() else " " for character in text)
    return textwrap.wrap(shown, width, max_lines=most, placeholder=" …")


def _legend_shape(plot: Plot, letters: int = _LETTERS) -> tuple[int, int]:
    """Its columns, and the lines that it takes."""
    labels = [_wrapped(curve.label, letters - 2) or [""] for curve in plot.curves]
    labels += [["violation"]] * any(len(curve.violations) for curve in plot.curves)
    widths = [max(map(len, label)) + 8 for label in labels]
    room = letters + 10  # the legend's letters are smaller
    columns = max(1, len(labels) if sum(widths) <= room else room // max(widths))
    return columns, math.ceil(sum(map(len, labels)) / columns)


def _figure(plots: Sequence[Plot], title: str, columns: int) -> Figure:
    rows = [plots[first : first + columns] for first in range(0, len(plots), columns)]
    heading = _wrapped(title, 40 * columns)
    above = [0.22 + _LINE * max(len(_wrapped(plot.title, _LETTERS - 4)) for plot in row) for row in rows]
    below = [_BELOW_AXES + 0.12 + _LINE * max(_legend_shape(plot)[1] for plot in row) for row in rows]
    top = sum(above) + sum(below) + _AXES_HEIGHT * len(rows)
    width, height = _PANEL * columns, top + (0.15 + 0.25 * len(heading) if heading else 0)
    figure = Figure(figsize=(width, height))
    figure.text(0.12 / width, 1 - 0.14 / height, "\n".join(heading), size=12, weight="bold", va="top")
    for row, room_above, room_below in zip(rows, above, below, strict=True):
        bottom = top - room_above - _AXES_HEIGHT
        for column, plot in enumerate(row):
            left, across = column * _PANEL + _LEFT, _PANEL - _LEFT - _RIGHT
            _panel(
                figure.add_axes((left / width, bottom / height, across / width, _AXES_HEIGHT / height)), plot
            )
        top = bottom - room_below
    return figure


def _curves(axes: Axes, plot: Plot) -> list[tuple[Artist, str]]:
    """Draw the curves and word the axes. Returns what the legend must list."""
    entries: list[tuple[Artist, str]] = []
    marks: list[tuple[Artist, str]] = []
    drawn: Counter[str] = Counter()
    several = sum(curve.role == "measured" for curve in plot.curves) > 1
    for curve in plot.curves:
        x, y = np.asarray(curve.x, dtype=float), np.asarray(curve.y, dtype=float)
        look = _look(curve, drawn[curve.role] if curve.place is None else curve.place, several)
        drawn[curve.role] += 1
        entries.append((axes.plot(x, y, **look)[0], curve.label))
        if curve.band is not None:
            axes.fill_between(x, *curve.band, color=look["color"], alpha=0.16, linewidth=0)
        if failing := list(curve.violations):
            failing = _thinned(failing, len(x))
            cross = axes.plot(
                x[failing], y[failing], "X", color=_VIOLATION, ms=7.5, mec="white", mew=0.6, zorder=5
            )
            marks = [(cross[0], "violation")]
    x_unit = _scale(axes, axes.xaxis, plot.log_x, [value for curve in plot.curves for value in curve.x])
    y_unit = _scale(axes, axes.yaxis, plot.log_y, [value for curve in plot.curves for value in curve.y])
    axes.set_xlabel("".join(_wrapped(plot.x_label + x_unit, _LETTERS - 6, 1)), parse_math=False)
    axes.set_ylabel("\n".join(_wrapped(plot.y_label + y_unit, 32, 2)), parse_math=False)
    return entries + marks


def _legend(holder: Axes | Figure, entries: Sequence[tuple[Artist, str]], letters: int, **look: Any) -> None:
    # The labels are set afterwards, as matplotlib hides one that starts with an underscore.
    legend = holder.legend([handle for handle, _ in entries], ["label"] * len(entries), **look)
    for text, (_, label) in zip(legend.get_texts(), entries, strict=True):
        text.set(text="\n".join(_wrapped(label, letters)), parse_math=False)


def _panel(axes: Axes, plot: Plot) -> None:
    entries = _curves(axes, plot)
    margin = (0.12 - _LEFT) / (_PANEL - _LEFT - _RIGHT)
    title = "\n".join(_wrapped(plot.title, _LETTERS - 4))
    axes.set_title(title, loc="left", x=margin, y=1, pad=9, size=9.5, weight="bold")
    # Left to matplotlib, placing this label measures every tick again.
    axes.xaxis.set_label_coords(0.5, -_UNDER_TICKS / _AXES_HEIGHT)
    _legend(
        axes,
        entries,
        _LETTERS - 2,
        loc="upper left",
        bbox_to_anchor=(margin, -_BELOW_AXES / _AXES_HEIGHT),
        ncols=_legend_shape(plot)[0],
        frameon=False,
        fontsize=8.5,
        borderpad=0,
        borderaxespad=0,
        columnspacing=1.1,
        handletextpad=0.6,
        handlelength=2.2,
    )


def _look(curve: Curve, index: int, several: bool) -> dict[str, Any]:
    lone = {"marker": "_", "markersize": 18} if len(curve.x) == 1 else {}
    if curve.role == "trivial":
        return {"color": "#7B8494", "dashes": (1, 1.5 + index), "linewidth": 1.6, "zorder": 3, **lone}
    if curve.role == "bound":
        colour, dashes = _BOUNDS[index % len(_BOUNDS)]
        return {"color": colour, "dashes": dashes, "linewidth": 1.3, "zorder": 4, **lone}
    # The first of several curves is broad, so that it still shows where another lies on it.
    broad = several and index == 0
    look = {"color": _COLOURS[index % len(_COLOURS)], "linewidth": 2.4 if broad else 1.5}
    marker = {"marker": _MARKERS[index % len(_MARKERS)], "markersize": 5 if broad else 3.2}
    if len(curve.x) <= 24:
        return look | marker
    gap = len(curve.x) // 6
    return look | marker | {"markevery": (gap * (index % 4) // 4, gap)} if several else look


def _thinned(failing: Sequence[int], points: int) -> list[int]:
    """One violation from each stretch of the curve, so that the crosses do not hide it."""
    return list({40 * index // points: index for index in failing}.values())


def _scale(axes: Axes, axis: Axis, logarithmic: bool, values: Sequence[float]) -> str:
    """Place and word the ticks. Returns what the label must add, where they count in a power of ten."""
    finite = [float(value) for value in values if math.isfinite(value)]
    positive = [value for value in finite if value > 0]
    unit, powers = 1.0, False
    # A narrow range would leave a logarithmic axis with no ticks.
    if logarithmic and positive and max(positive) >= 5 * min(positive):
        (axes.set_xscale if axis is axes.xaxis else axes.set_yscale)("log", nonpositive="mask")
        narrow = max(positive) < 100 * min(positive)
        axis.set_major_locator(LogLocator(subs=(1, 2, 5)) if narrow else LogLocator(numticks=7))
        axis.set_minor_locator(NullLocator())
        powers = min(positive) < 1e-3 or max(positive) > 5e3
    else:
        largest = max(map(abs, finite), default=0)
        if 1e-300 < largest < 1e-2 or largest >= 1e5:
            unit = 10.0 ** math.floor(math.log10(largest))
        whole = axis is axes.xaxis and unit == 1 and all(value.is_integer() for value in finite)
        axis.set_major_locator(MaxNLocator(5, steps=(1, 2, 5, 10), integer=whole))
    axis.set_major_formatter(FuncFormatter(lambda value, _: number_text(value / unit, 6, powers=powers)))
    return "" if unit == 1 else f" (× {number_text(unit)})"
