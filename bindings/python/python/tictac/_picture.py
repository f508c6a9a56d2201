"""Draws a game's `state()` as SVG, for notebooks."""

from html import escape
from typing import Any

_CELL = 40
_CAPTION = 24
_LEAST_WIDTH = 360
_TERRAINS = {"desert": "#ecd08a", "forest": "#6aa876", "grassland": "#bfdd8c", "lake": "#8fc3ea", "mountain": "#b5aea8"}


def _text(x: float, y: float, size: int, text: str) -> str:
    return f'<text x="{x}" y="{y}" font-size="{size}">{escape(text)}</text>'


def _cell(cell: dict[str, Any], x: int, y: int) -> str:
    fill = _TERRAINS.get(cell.get("terrain", ""), "#ffe9a8" if cell.get("in_grid") else "#f1f1f1")
    fire = f'<circle cx="{x + _CELL - 8}" cy="{y + _CELL - 8}" r="5" fill="#e4461b"/>' if cell.get("fire") else ""
    return (
        f'<rect x="{x}" y="{y}" width="{_CELL}" height="{_CELL}" fill="{fill}" stroke="#fff"/>{fire}'
        + _text(x + 2, y + 9, 9, cell["square"])
        + _text(x + 12, y + 31, 22, (cell.get("piece") or cell.get("side") or "").upper())
    )


def svg(state: dict[str, Any]) -> str:
    cells = state["cells"] + state.get("open", [])
    xs, ys = [cell["x"] for cell in cells], [cell["y"] for cell in cells]
    width, height = max((max(xs) - min(xs) + 1) * _CELL, _LEAST_WIDTH), (max(ys) - min(ys) + 1) * _CELL + _CAPTION
    caption = (
        state["verdict"] or f"{state['turn'].upper()} to {'lay ' + state['hand'] if state.get('hand') else 'move'}"
    )
    if "score" in state:
        caption += " (X {x}, O {o})".format(**state["score"])
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" font-family="sans-serif">'
        '<rect width="100%" height="100%" fill="#fff"/>'
        + "".join(_cell(cell, (cell["x"] - min(xs)) * _CELL, (max(ys) - cell["y"]) * _CELL) for cell in cells)
        + _text(2, height - 7, 11, caption)
        + "</svg>"
    )
