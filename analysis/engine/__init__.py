"""The engine. Importing anything below this package loads NumPy and Numba."""
