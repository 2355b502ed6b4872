"""The processors that torch can train on."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import torch
import torch.utils.deterministic

from mdw.errors import MDWError

# Before this version, mps can give wrong matrix products over more than 32,768 rows.
SOUND_ON_MPS = "2.14"  # torch compares its version as a version, not as text


def works(device: str) -> bool:
    """torch counts a card that it has no kernels for, and fails only at the first operation."""
    try:
        return (torch.ones(2, device=device) + 1).sum().item() == 4
    except RuntimeError:
        return False


@cache
def cuda_cards() -> list[str]:
    """Those that work. One of each generation is tried, since trying takes memory on a card."""
    count = torch.cuda.device_count() if torch.cuda.is_available() else 0
    generations = {f"cuda:{i}": torch.cuda.get_device_capability(i) for i in range(count)}
    one_of_each = {generation: card for card, generation in generations.items()}
    working = {generation for generation, card in one_of_each.items() if works(card)}
    return [card for card, generation in generations.items() if generation in working]


def accelerators() -> list[str]:
    present = {"cuda": cuda_cards(), "mps": torch.backends.mps.is_available() and works("mps")}
    return [name for name, found in present.items() if found]


def best_device() -> str:
    """The one to take when the user has not chosen."""
    sound = [name for name in accelerators() if name != "mps" or torch.__version__ >= SOUND_ON_MPS]
    return next(iter(sound), "cpu")


def card_count() -> int:
    return len(cuda_cards()) or len(accelerators())


def card_for(kind: str, worker: int) -> str:
    """Spread the workers over the cards."""
    if kind != "cpu" and kind not in accelerators():
        raise MDWError(f"The device {kind} is not available to one of the workers.")
    return cuda_cards()[worker % len(cuda_cards())] if kind == "cuda" else kind


@contextmanager
def repeatable(device: str) -> Iterator[None]:
    """A card adds up in whatever order its threads finish, unless it is told not to."""
    if not device.startswith("cuda"):
        yield
        return
    os.environ.setdefault("CUBLAS_WORKSPACE_CONFIG", ":4096:8")  # read at the first product
    # Own code may use an operation that has no fixed order. That gives a warning, not an error.
    torch.use_deterministic_algorithms(True, warn_only=True)
    # That would also fill each new tensor, which is one more operation.
    torch.utils.deterministic.fill_uninitialized_memory = False  # type: ignore[attr-defined]
    try:
        yield
    finally:
        torch.use_deterministic_algorithms(False)


@contextmanager
def memory_of(device: str) -> Iterator[None]:
    """Explain running out of it, and leave it free for the card's other workers afterwards."""
    try:
        yield
    except RuntimeError as error:
        # mps has no class of error for this.
        if not isinstance(error, torch.OutOfMemoryError) and "out of memory" not in str(error):
            raise
        raise MDWError(
            f"The GPU ({device}) ran out of memory. Try a smaller batch size or hidden width, "
            "fewer workers, or the device cpu."
        ) from None
    finally:
        if torch.cuda.is_initialized():
            torch.cuda.empty_cache()
