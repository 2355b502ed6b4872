"""The six lessons that branch off the tour. They run the real layers, so they load torch."""

from mdw.ui.learn import aggregation, convolution, depth
from mdw.ui.learn.lesson import teach

LESSONS = {
    "images": convolution.IMAGES,
    "gcn": convolution.GCN,
    "wl": aggregation.WL,
    "attention": aggregation.ATTENTION,
    "smoothing": depth.SMOOTHING,
    "fusion": depth.FUSION,
}


def take(name: str) -> None:
    teach(name, LESSONS[name])
