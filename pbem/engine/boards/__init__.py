"""Square and hex grids, and the path search. All that is named here is public: see docs/developing/boards.md."""

from pbem.engine.boards.grid import Cell, Grid, Naming, letters, numbers
from pbem.engine.boards.hexes import HexGrid
from pbem.engine.boards.routes import Route, search
from pbem.engine.boards.squares import SquareGrid

__all__ = ["Cell", "Grid", "HexGrid", "Naming", "Route", "SquareGrid", "letters", "numbers", "search"]
