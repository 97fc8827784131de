"""Find the tables in a grid of cells: their headers, and the layouts that need reshaping."""
