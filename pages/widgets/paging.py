"""A long list, a page at a time."""

import math

import streamlit as st


def page_of(count: int, size: int, key: str) -> slice:
    """Draw the pager, if there is more than one page, and return the part of the list to show."""
    pages = math.ceil(count / size)
    page = st.pagination(pages, key=f"page-{key}-{pages}") if pages > 1 else 1
    return slice((page - 1) * size, page * size)
