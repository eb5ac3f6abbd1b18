"""Whether two formulas are equal, in bounded time and without running either as code.

math-verify's `parse` hands plain text to `eval`, and its time limits are signals, which only the main thread can use.
So formulas go straight to its LaTeX grammar, and only small ones are read. Expressions are compared by value at a few
points, since `simplify` has no bound on its time. math-verify compares simple relations, sets, intervals and tuples.
"""

import cmath
import math
import re
import threading
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate
from typing import Any

import sympy
from latex2sympy2_extended.latex2sympy2 import ConversionConfig, _Latex2Sympy
from latex2sympy2_extended.math_normalization import NormalizationConfig, normalize_latex
from math_verify.grader import sympy_expr_eq

LONGEST = 120  # In characters.
DEEPEST = 4  # In brackets. The grammar's time grows steeply with their depth.
HIGHEST_POWER = 200  # All of a formula's exponents, multiplied.

_COMMANDS = {"frac", "sqrt", "pi", "cdot", "times", "div", "le", "leq", "ge", "geq", "ne", "neq", "lt", "gt", "infty"}
_COMMANDS |= {"sin", "cos", "tan", "log", "ln", "cup", "in", "alpha", "beta", "theta", "lambda", "mu", "sigma"}
_SYMBOLS = {"**": "^", "²": "^2", "³": "^3", "π": r"\pi ", "∞": r"\infty ", "×": "*", "·": "*", "÷": "/", "√": "sqrt"}
_SYMBOLS |= {"<=": r"\le ", ">=": r"\ge ", "≤": r"\le ", "≥": r"\ge ", "≠": r"\ne ", "!=": r"\ne ", "∪": r"\cup "}
_EXPONENT = re.compile(r"\^ ?(\{(?:[^{}^!]|\{[^{}^!]*\})*\}|[a-zA-Z])(?! ?[\^!])")
_SMALL_FACTORIAL = re.compile(r"(?<![\d.])\d\d?!")
_POINTS = (0.731, 1.377, -0.613)
_PARSING = threading.Lock()  # ANTLR's parsers share their tables.


class _Parser(_Latex2Sympy):  # type: ignore[misc]
    def parse_number(self, text: str) -> Any:
        """The library's own method sends the digits through `eval`."""
        value = Fraction(text.replace(",", ""))
        return sympy.Rational(value.numerator, value.denominator)


@lru_cache(maxsize=4096)
def equivalent(reference: str, formula: str, tolerance: float) -> bool | None:
    """None if either cannot be read, or is too large to compare."""
    try:
        wanted, given = _parse(reference), _parse(formula)
        return None if wanted is None or given is None else _same(wanted, given, tolerance)
    except Exception:  # The grammar raises bare exceptions, and SymPy raises many kinds.
        return None


def _parse(formula: str) -> Any:
    if len(formula) > LONGEST:
        return None
    latex = _as_latex(formula)
    if not _is_small(latex):
        return None
    with _PARSING:
        return _Parser(config=ConversionConfig(lowercase_symbols=False)).parse(latex)


def _as_latex(formula: str) -> str:
    for symbol, latex in _SYMBOLS.items():
        formula = formula.replace(symbol, latex)
    formula = re.sub(r"(?<![\\a-z])sqrt ?(?:\(([^()]*)\)|(\d+|[a-z]))", r"\\sqrt{\1\2}", formula)
    formula = re.sub(r"(?<![\\a-z])(sin|cos|tan|log|ln|pi)(?![a-z])", r"\\\1 ", formula)
    formula = re.sub(r"\^ ?(?:\(([^()]*)\)|(-?[\d.]+))", r"^{\1\2}", formula)
    formula = str(normalize_latex(formula, NormalizationConfig(malformed_operators=True, boxed="none")))
    return re.sub(r"^(\s*-?\d{1,3}(?:,\d{3})+(?:\.\d+)?\s*)$", lambda number: number[0].replace(",", ""), formula)


def _is_small(latex: str) -> bool:
    """Known commands, shallow brackets, no tower of powers, and no large exponent or factorial."""
    if not _COMMANDS.issuperset(re.findall(r"\\([a-zA-Z]+)", latex)):
        return False
    depths = accumulate((character in "([{") - (character in ")]}") for character in latex)
    if max(depths, default=0) > DEEPEST or latex.count("|") > 2:
        return False
    if latex.count("!") > len(_SMALL_FACTORIAL.findall(latex)) or re.search(r"\d[eE][-+]?\d", latex):
        return False
    exponents = _EXPONENT.findall(latex)
    numbers = [float(number) for number in re.findall(r"\d*\.?\d+", " ".join(exponents))]
    power = math.prod(max(number, 1 / number) for number in numbers if number)
    return len(exponents) == latex.count("^") and power <= HIGHEST_POWER


def _same(wanted: Any, given: Any, tolerance: float) -> bool | None:
    """An equation such as "x = 5" stands for its right side, when the other formula is none."""
    if isinstance(wanted, sympy.Expr) and isinstance(given, sympy.And | sympy.Eq):
        last = getattr(given, "_unsorted_args", [given])[-1]
        given = last.rhs if isinstance(last, sympy.Eq) else given
    if isinstance(wanted, sympy.Eq) and wanted.lhs.is_Symbol and isinstance(given, sympy.Expr):
        wanted = wanted.rhs
    if isinstance(wanted, sympy.Expr) and isinstance(given, sympy.Expr):
        return _same_values(wanted, given, tolerance)
    if _is_simple(wanted) and _is_simple(given):
        return bool(sympy_expr_eq(wanted, given, float_rounding=6, numeric_precision=15))
    if isinstance(wanted, sympy.Rel) and type(wanted) is type(given):
        return _same_values(wanted.lhs - wanted.rhs, given.lhs - given.rhs, 0.0) or None
    return None


def _same_values(wanted: Any, given: Any, tolerance: float) -> bool:
    """Identity testing by evaluation. Rational numbers are compared exactly."""
    symbols = sorted(wanted.free_symbols | given.free_symbols, key=str)
    for point in _POINTS:
        values = {symbol: point * (1 + 0.283 * at) for at, symbol in enumerate(symbols)}
        first, second = _value(wanted, values), _value(given, values)
        if first != second and not abs(first - second) <= max(abs(first) * max(tolerance, 1e-9), 1e-300):
            return False
    if not symbols and not tolerance:
        exact = wanted.doit(), given.doit()
        return not all(value.is_Rational for value in exact) or bool(exact[0] == exact[1])
    return True


def _value(expression: Any, values: dict[Any, float]) -> complex:
    """In machine floats, step by step, so that a huge value overflows at once."""
    if expression.is_Atom:
        return complex(values.get(expression, expression))
    arguments = [_value(part, values) for part in expression.args]
    if expression.is_Pow:
        return arguments[0] ** arguments[1]
    value = complex(expression.func(*(sympy.Float(part.real) + sympy.I * part.imag for part in arguments)))
    if cmath.isnan(value):
        raise ArithmeticError
    return value


def _is_simple(formula: Any) -> bool:
    """Made of numbers, their square roots, and polynomials of degree two in a few symbols: quick to solve."""
    if not isinstance(formula, sympy.Expr):
        return len(formula.free_symbols) <= 3 and all(map(_is_simple, formula.args))
    powers = formula.atoms(sympy.Pow)
    if formula.atoms(sympy.Function) or len(powers) > 3:
        return False
    if any(power.exp not in (-1, 2, sympy.S.Half) for power in powers):
        return False
    symbols = formula.free_symbols
    if not symbols:
        return True
    return len(symbols) <= 3 and formula.is_polynomial() and bool(sympy.Poly(formula, *symbols).total_degree() <= 2)
