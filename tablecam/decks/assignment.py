"""The assignment problem, by the Hungarian method."""

import numpy as np

from tablecam.picture import Array


def cheapest_assignment(costs: Array) -> tuple[Array, Array]:
    """Every row, and a column of its own for each, at the least total cost. There must be columns enough."""
    height, width = costs.shape
    row_price, column_price = np.zeros(height), np.zeros(width)
    holder, held = np.full(width, -1), np.full(height, -1)
    for newcomer in range(height):
        # Dijkstra's search for the cheapest chain of swaps that ends in a free column.
        distance, reached_from, settled = np.full(width, np.inf), np.zeros(width, int), np.zeros(width, bool)
        row, length = newcomer, 0.0
        while row >= 0:
            onward = length + costs[row] - row_price[row] - column_price
            nearer = (onward < distance) & ~settled
            distance[nearer], reached_from[nearer] = onward[nearer], row
            column = int(np.where(settled, np.inf, distance).argmin())
            row, length, settled[column] = holder[column], distance[column], True
        # The new prices keep every cost, less the prices of its row and column, from falling below nothing.
        taken = settled & (holder >= 0)
        row_price[newcomer] += length
        row_price[holder[taken]] += length - distance[taken]
        column_price[taken] -= length - distance[taken]
        while column >= 0:
            row = reached_from[column]
            holder[column], held[row], column = row, column, held[row]
    return np.arange(height), held
