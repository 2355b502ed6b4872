"""Record the playground for the README: MUTAG with two layers, and then with three."""

from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image

from tests.browser.driver import Server, Tab, browser_session

FILE = Path(__file__).parent.parent / "docs" / "images" / "playground.gif"
VIEW = {"x": 30, "y": 60, "width": 1220, "height": 655}
EPOCHS = [*range(12), *range(12, 51, 2)]  # most happens early
PACE, REST = 170, 1500  # milliseconds for a frame, and for a training's last
# So that no picture is between two epochs, and messages move by the picture, not by the clock.
STILL = "* { transition: none !important; outline: none; animation-play-state: paused !important; }"
MOVE = (
    "(box, ms) => box.getAnimations({ subtree: true }).forEach((each) => (each.currentTime = ms))"
)


def pictures(tab: Tab) -> list[Image.Image]:
    taken = []
    for frame, epoch in enumerate(EPOCHS):
        tab.page.locator(".playground").evaluate(MOVE, frame * PACE)
        tab.page.get_by_role("slider", name="Epoch").fill(str(epoch))
        tab.page.wait_for_timeout(80)  # for the graph to be repainted
        taken.append(Image.open(BytesIO(tab.page.screenshot(clip=VIEW))).convert("RGB"))
    return taken


def save(frames: list[Image.Image], durations: list[int]) -> None:
    """With one palette and no dithering, the file holds only what changes between frames."""
    some = frames[::4]
    sheet = Image.new("RGB", (VIEW["width"], VIEW["height"] * len(some)))
    for i, frame in enumerate(some):
        sheet.paste(frame, (0, i * VIEW["height"]))
    palette = sheet.quantize(255, Image.Quantize.FASTOCTREE)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    first.save(FILE, save_all=True, append_images=rest, duration=durations, loop=0)


def main() -> None:
    with TemporaryDirectory() as home, Server(home) as server, browser_session() as browser:
        tab = Tab(browser, server)
        tab.open("?dataset=MUTAG&play-layers=2")
        box = tab.page.locator(".playground[data-animation]")
        box.wait_for(timeout=300_000)
        add_style = "(box, css) => box.append(Object.assign(document.createElement('style'), css))"
        box.evaluate(add_style, {"textContent": STILL})
        frames = pictures(tab)
        tab.page.get_by_role("radiogroup", name="Layers").get_by_text("3").click()
        tab.sees("before: 2 layers")
        tab.settle()
        frames += pictures(tab)
        tab.check_clean()
    save(frames, ([PACE] * (len(EPOCHS) - 1) + [REST]) * 2)
    print(f"{FILE.name}: {len(frames)} frames, {FILE.stat().st_size / 1e6:.2f} MB")


if __name__ == "__main__":
    main()
