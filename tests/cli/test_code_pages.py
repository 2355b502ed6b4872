import os
import subprocess
import sys

import pytest

TRAIN = "train generated-hubs --model gin-eps --epochs 3 --folds 3 --layers 2"


@pytest.mark.parametrize("page", ["cp1252", "cp437"])
def test_redirected_output_survives_a_windows_code_page(train, hubs, page):
    train(hubs, model="gin-eps")
    for words in ("runs", TRAIN, "train --help"):
        command = [sys.executable, "-m", "mdw", *words.split()]
        printed = subprocess.check_output(command, env=os.environ | {"PYTHONIOENCODING": page})
        expected = "Usage" if "help" in words else "GIN-ε"
        assert expected.encode(page, "backslashreplace") in printed
