"""Lets the command `mokapot` run beside this package, whose pyOpenMS needs NumPy 2."""

import numpy as np


class NumPyAlias:
    """mokapot 0.10 calls `np.float_`, which NumPy 2 has removed, on any column of whole numbers."""

    @staticmethod
    def add_arguments(_: object) -> None:
        """The command calls this of every installed plugin, and no other program does."""
        vars(np).setdefault("float_", np.float64)
