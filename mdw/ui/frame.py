"""What surrounds every page: the menu, the style and the notices."""

import streamlit as st

from mdw.ui import view
from mdw.ui.components.charts import preload_charts
from mdw.ui.components.sharing import share_button
from mdw.ui.components.widgets import ASSETS, mistakes_as_sentences, plain
from mdw.ui.models import follow_edits
from mdw.ui.workers import load_pyg, warm_up

STYLE = """<style>
[data-testid=stCaptionContainer] { opacity: 0.78; }  /* or a projector washes captions out */
:root { --spare: max(0px, 100vh - 720px); }  /* the height that a page's picture may grow by */
.st-key-link { position: fixed; top: 10px; right: 56px; z-index: 999991; }  /* in the menu's row */
div:has(> .st-key-link) { position: absolute; }
[data-testid=stMainBlockContainer] { padding-inline: min(2.5rem, 4vw); }
[data-testid=stTabs] [role=tabpanel] { padding-top: 0.5rem; }
.st-key-substructures { max-height: calc(245px + 0.75 * var(--spare)); overflow-y: auto; }
/* No text is under 14 px. Streamlit's small size is that already, but not these. */
:not(pre) > code, small, [data-testid=stFileUploaderDropzoneInstructions] span,
[data-testid=InputInstructions], [data-testid=stFileChip] div { font-size: 14px !important; }
div:has(> .st-key-preload, > .st-key-saving), div:has(> .st-key-notices:empty) { display: none; }
</style>"""
PAGE_JS = (ASSETS / "page.js").read_text("utf-8")
MODEL_PAGES = ("inspect", "predict")  # which run a model in this process
LIVE_PAGES = ("", "train", "depth")  # where a live chart is one click away


@st.fragment(run_every="1h")
def rerun_on_reconnecting() -> None:
    """A tab with a timer asks for the page again when it reconnects.

    Without that, a restarted server would not know the buttons and controls that the tab shows.
    """


def run_page(menu: dict[str, list[st.Page]]) -> None:
    icon = str(ASSETS / "icon.svg")
    # Before the navigation, which would otherwise fetch the page's icon from Google.
    st.set_page_config(page_icon=icon, layout="wide")
    page = st.navigation(menu, position="top")
    st.set_page_config(f"{page.title} · MDW")
    st.logo(icon)
    st.html(STYLE)
    unseen = st.container(key="preload")  # first, so that it keeps its place on every page
    with unseen:
        page_script = st.components.v2.component("mdw_page", js=PAGE_JS)
        page_script(key="page")
    notices = st.container(key="notices")
    view.enter(page.url_path)
    if page.url_path in MODEL_PAGES:
        load_pyg()
    with mistakes_as_sentences():
        follow_edits()
        page.run()
    for notice in view.take_notices():
        notices.warning(plain(notice), icon=":material/warning:")
    view.publish()
    share_button(page.url_path, view.state().url)
    with unseen:
        rerun_on_reconnecting()
        if page.url_path in LIVE_PAGES:
            # Home's first drawing shouldn't compete with a second copy of plotly.
            preload_charts(still_too=bool(page.url_path) or "drawn" in st.session_state)
    st.session_state["drawn"] = True
    if st.context.url:  # a real browser, not a test's script runner
        warm_up()
