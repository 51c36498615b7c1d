"""Imported by the process that tests fork from: the whole product, but for what runs in a sandbox."""

import gc
import importlib
import pkgutil

import anthropic  # noqa: F401
import anyio
import pytest  # noqa: F401

import pytest_questwalk

for module in pkgutil.walk_packages(pytest_questwalk.__path__, "pytest_questwalk."):
    if not {"inside", "drivers"}.intersection(module.name.split(".")):
        importlib.import_module(module.name)
for plugin in (anyio, pytest_questwalk):
    plugin.__doc__ = "PYTEST_DONT_REWRITE"  # else pytest warns that it was imported too soon
gc.freeze()
