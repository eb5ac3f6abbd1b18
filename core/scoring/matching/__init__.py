"""The rules that hold an answer against one reference: a label, a formula, an amount or date, or a phrase.

Each gives True for a match, False for a plain conflict, and None where it cannot tell.
"""
