"""The columns that a path works on: dense, or sparse with their centring implicit."""

from typing import Any, TypeAlias

import numpy as np
from scipy.sparse import csc_array, hstack, issparse

from skmodelsel._types import Array


class DenseDesign:
    """A float64 matrix. The methods that change it work in place."""

    def __init__(self, X: Array) -> None:
        self.X, self.shape = X, X.shape

    def products(self, residuals: Array) -> Array:
        """Return the product of each row of `residuals` with every column."""
        products: Array = residuals @ self.X
        return products

    def vectors(self, indices: Array) -> Array:
        """Return some columns as dense rows, reading X in its own order."""
        X = self.X
        return X.take(indices, axis=1).T if X.flags.c_contiguous else X.T[indices]

    def subset(self, indices: Array) -> "DenseDesign":
        """Return some of the columns."""
        return DenseDesign(self.vectors(indices).T)

    def fitted(self, coefs: Array) -> Array:
        """Return the fitted values for each row of coefficients."""
        fitted: Array = coefs @ self.X.T
        return fitted

    def squares(self) -> Array:
        """Return each column's sum of squares."""
        squares: Array = np.einsum("ij,ij->j", self.X, self.X)
        return squares

    def gram(self, rows: Array | None = None) -> Array:
        """Return the products of some columns, or all, with every column."""
        gram: Array = (self.X.T if rows is None else self.vectors(rows)) @ self.X
        return gram

    def row_gram(self) -> Array:
        """Return the products of the rows with each other."""
        gram: Array = self.X @ self.X.T
        return gram

    def largest(self) -> float:
        """Return the size of the largest entry."""
        return float(np.abs(self.X).max())

    def scale_rows(self, factors: Array) -> None:
        """Multiply each row by a factor."""
        self.X *= factors[:, None]

    def scale_columns(self, factors: Array) -> None:
        """Multiply each column by a factor."""
        self.X *= factors

    def subtract(self, left: Array, right: Array) -> None:
        """Subtract ``left @ right``, which has low rank."""
        self.X -= left @ right

    def make_explicit(self, indices: Array) -> None:
        """Carry out the subtractions in some columns, whose products would cancel."""

    def copy(self) -> "DenseDesign":
        """Return a design that may be changed."""
        return DenseDesign(self.X.copy())


class SparseDesign:
    """``X - left @ right`` for a sparse X, with the methods of `DenseDesign`."""

    def __init__(
        self, X: Any, left: Array | None = None, right: Array | None = None
    ) -> None:
        self.X, self.shape = csc_array(X), X.shape
        self.left = np.empty((X.shape[0], 0)) if left is None else left
        self.right = np.empty((0, X.shape[1])) if right is None else right

    def products(self, residuals: Array) -> Array:
        products: Array = (self.X.T @ residuals.T).T
        return np.asarray(products - residuals @ self.left @ self.right, order="C")

    def vectors(self, indices: Array) -> Array:
        dense: Array = self.X[:, indices].T.toarray()
        dense -= self.right[:, indices].T @ self.left.T
        return dense

    def subset(self, indices: Array) -> "SparseDesign":
        return SparseDesign(self.X[:, indices], self.left, self.right[:, indices])

    def fitted(self, coefs: Array) -> Array:
        fitted: Array = (self.X @ coefs.T).T
        return np.asarray(fitted - coefs @ self.right.T @ self.left.T, order="C")

    def squares(self) -> Array:
        squares: Array = self.X.power(2).sum(axis=0)
        squares -= 2 * np.einsum("ij,ij->j", self._half_products(), self.right)
        return squares.clip(0)

    def gram(self, rows: Array | None = None) -> Array:
        some = slice(None) if rows is None else rows
        gram: Array = (self.X[:, some].T @ self.X).toarray()
        halves = np.vstack([self._half_products(), self.right])
        gram -= np.roll(halves[:, some], len(self.right), axis=0).T @ halves
        return gram

    def row_gram(self) -> Array:
        return SparseDesign(self.X.T, self.right.T, self.left.T).gram()

    def largest(self) -> float:
        return float(np.abs(self.X.data).max(initial=0.0))

    def scale_rows(self, factors: Array) -> None:
        self.X.data *= factors[self.X.indices]
        self.left = self.left * factors[:, None]

    def scale_columns(self, factors: Array) -> None:
        self.X.data *= np.broadcast_to(factors, self.shape[1]).repeat(
            np.diff(self.X.indptr)
        )
        self.right = self.right * factors

    def subtract(self, left: Array, right: Array) -> None:
        self.left = np.hstack([self.left, left])
        self.right = np.vstack([self.right, right])

    def make_explicit(self, indices: Array) -> None:
        self.X = with_columns(self.X, indices, self.vectors(indices).T)
        self.right[:, indices] = 0.0

    def copy(self) -> "SparseDesign":
        return SparseDesign(self.X.copy(), self.left, self.right)

    def _half_products(self) -> Array:
        """Return H such that the Gram matrix is ``X.T X - H.T right - right.T H``."""
        halves: Array = (
            self.X.T @ self.left
        ).T - self.left.T @ self.left @ self.right / 2
        return halves


Design: TypeAlias = DenseDesign | SparseDesign


def as_design(X: Any) -> Design:
    """Wrap a float64 matrix as it is, without centring."""
    if issparse(X):
        return SparseDesign(canonical(X))
    # BLAS takes either order, but no other strides.
    return DenseDesign(X if X.flags.forc else np.ascontiguousarray(X))


def canonical(X: Any) -> Any:
    """Return a dense matrix as it is, and a copy of a sparse one without repeats."""
    if not issparse(X):
        return np.asarray(X)
    X = csc_array(X, copy=True)
    X.sum_duplicates()
    X.eliminate_zeros()
    return X


def with_columns(X: Any, indices: Array, columns: Array) -> Any:
    """Return a copy of a matrix with some of its columns replaced."""
    if not issparse(X):
        X = X.copy()
        X[:, indices] = columns
        return X
    others = np.delete(np.arange(X.shape[1]), indices)
    joined = hstack([X[:, others], csc_array(columns)], "csc")
    return joined[:, np.append(others, indices).argsort()]


def row_products(X: Any) -> Array:
    """Return the products of a matrix's rows with each other, as a dense one."""
    products = X @ X.T
    return np.asarray(products.toarray() if issparse(products) else products)


def dense_part(X: Any, rows: Array | None, columns: Array | slice) -> Array:
    """Return some columns, on some rows or all, as a float64 array."""
    if issparse(X):
        part = X[:, columns] if rows is None else X[:, columns][rows]
        return np.asarray(part.toarray(), dtype=np.float64)
    if rows is None or isinstance(columns, slice):
        part = X[slice(None) if rows is None else rows, columns]
    else:
        part = X[np.ix_(rows, columns)]
    return np.asarray(part, dtype=np.float64)
