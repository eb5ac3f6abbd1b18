"""The amounts, dates and clock times in a text, by value, so that "$1.2bn" is "1,200 million dollars"."""

from .quantity import Quantity, quantities

__all__ = ["Quantity", "quantities"]
