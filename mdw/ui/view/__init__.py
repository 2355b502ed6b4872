"""What the user has selected, mirrored in the URL, and the controls that change it."""
# ruff: noqa: F401  (pages use both halves under the one name `view`)

from mdw.ui.view.controls import (
    bound,
    choose,
    choose_several,
    get_number,
    number,
    one_of,
    refuse_bad_numbers,
    switch,
    tabs,
    take_notices,
    text,
    toggle,
    undo_bad_numbers,
)
from mdw.ui.view.selection import (
    accept,
    enter,
    get,
    get_list,
    go,
    notify,
    page_file,
    pin,
    publish,
    put,
    query,
    recall,
    remember,
    restore,
    state,
)
