"""Each public function says what it takes and gives, with an example that runs."""

import doctest
import inspect
import re

import pytest

import mdw

FUNCTIONS = [name for name in mdw.__all__ if inspect.isfunction(getattr(mdw, name))]


@pytest.mark.parametrize("name", FUNCTIONS)
def test_the_parameters_and_the_result_are_described(name):
    function = getattr(mdw, name)
    described = " ".join(re.findall(r"(?m)^ {8}(\w[\w, ]*):", function.__doc__))
    signature = inspect.signature(function)
    assert set(signature.parameters) == set(re.findall(r"\w+", described))
    assert ("Returns:" in function.__doc__) == (signature.return_annotation is not None)


@pytest.mark.parametrize("name", FUNCTIONS)
def test_the_example_runs(cli, train, hubs, tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    names = {"mdw": mdw, "run": train(hubs)}
    example = doctest.DocTestParser().get_doctest(getattr(mdw, name).__doc__, names, name, "", 0)
    result = doctest.DocTestRunner().run(example)
    assert result.attempted
    assert not result.failed
