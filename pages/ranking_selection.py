"""The ranking, the category and the K that the whole Ranking page follows. They live in the address."""

import streamlit as st

from core.analyses.ranking import sentences
from core.analyses.ranking.ranking import Ranking
from core.analyses.ranking.view import View
from core.errors import shorten
from pages.widgets.address import choice, choice_or_any
from pages.widgets.text import escaped

# Stands for the questions without a category. An address that names none would otherwise choose them.
_BLANK = " none"


def pick_view(ranking: Ranking) -> View:
    if not ranking.has_graphs:
        return ranking.view()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        title = sentences.METHOD_TITLES.__getitem__
        about = "\n\n".join(f"**{title(name)}.** {sentences.ABOUT_METHODS[name]}" for name in ranking.methods)
        method = choice(
            st.segmented_control, "Ranking", "ranking", ranking.methods, required=True, help=about, format_func=title
        )
        category = _pick_category(ranking.categories) if ranking.categories else None
        return ranking.view(method, _pick_keep(ranking.most_to_keep(category), ranking.settings.keep), category)


def say_scope(view: View, more: str = "") -> None:
    """Which graphs a section rests on, since the controls are out of sight from most of them."""
    if view.ranking.has_graphs:
        st.caption(escaped(f"Over {sentences.graphs_in_words(view)}.{more}"))


def file_ending(view: View, with_keep: bool) -> str:
    """So that the files of different selections cannot be taken for one another."""
    category = "" if view.category is None else f"-{shorten(view.category or 'no category', 60)}"
    return category + (f"-k{view.keep}" if with_keep and view.keep else "")


def _pick_category(categories: list[str]) -> str | None:
    def title(option: str) -> str:
        return sentences.category_name("") if option == _BLANK else option.strip()

    chosen = choice_or_any(
        "Category", "category", [name or _BLANK for name in categories], width=240, format_func=title
    )
    return "" if chosen == _BLANK else chosen


def _pick_keep(most: int, usual: int | None) -> int | None:
    """None stands for the run's own K, or else for half of each category, whatever its size."""
    if most < 2:
        return None
    wanted = st.query_params.get("keep", "")
    keep = min(int(wanted), most) or None if wanted.isdecimal() and len(wanted) < 10 else None
    st.session_state["keep"] = min(keep or usual or (most + 1) // 2, most)
    label = "K: graphs kept in each category" + ("" if keep or usual else " (half, until you move it)")
    about = "Top K keeps the graphs with the fewest bad cycles."
    st.slider(label, 1, most, key="keep", help=about, on_change=_remember_keep)
    if keep:
        st.button("Reset K", on_click=_forget_keep, icon=":material/undo:", type="tertiary")
    return keep


def _remember_keep() -> None:
    st.query_params.update(keep=st.session_state["keep"])


def _forget_keep() -> None:
    st.query_params.pop("keep", None)
