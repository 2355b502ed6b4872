"""Markdown tables that stay on a narrow screen."""

import streamlit as st

# A table that is wider than its column scrolls within it, in place of widening the page.
SCROLLING = """<style>
[data-testid="stMarkdownContainer"] table { display: block; max-width: 100%; overflow-x: auto; }
[data-testid="stMarkdownContainer"] :is(td, th) { overflow-wrap: normal; word-break: normal; }
[data-testid="stMarkdownContainer"] table :is(td, th) { padding: 3px 10px; }
@media (max-width: 640px) {
  [data-testid="stMarkdownContainer"] table :is(td, th) { padding: 3px 4px; font-size: 14px; }
}
</style>"""


def markdown_with_tables(text: str) -> None:
    st.html(SCROLLING)
    st.markdown(text.replace(" ± ", "\u00a0±\u00a0").replace(" †", "\u00a0†"))
