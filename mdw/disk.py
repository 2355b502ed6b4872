"""Writes that are whole or absent."""

import os
import uuid
from pathlib import Path


def write_whole(path: Path, data: bytes, durable: bool = True) -> None:
    scratch = path.with_name(f".{path.name}.{uuid.uuid4().hex}")
    try:
        with scratch.open("wb") as file:
            file.write(data)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)
