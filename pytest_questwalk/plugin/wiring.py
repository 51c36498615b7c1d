"""Registers the plugins that this run's options ask for."""

from collections.abc import Iterator

import msgspec
import pytest

from pytest_questwalk import actions
from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.plugin.choosing import Choice, choose
from pytest_questwalk.plugin.context import Context, resolve
from pytest_questwalk.plugin.items import Walks
from pytest_questwalk.plugin.results import WORKER_INPUT, Results
from pytest_questwalk.plugin.summary import Summary
from pytest_questwalk.plugin.writers import BaselineWriter, JsonWriter, SealWriter
from pytest_questwalk.runner.baseline import Baseline
lazy from pytest_questwalk.plugin.crawl import CrawlPlugin
lazy from pytest_questwalk.plugin.ledger_writer import LedgerWriter
lazy from pytest_questwalk.plugin.reporting import Reporting
lazy from pytest_questwalk.plugin.usage_writer import UsageWriter


def set_up(config: pytest.Config, *, walks: bool) -> None:
    try:
        for plugin in _plugins(resolve(config), walks):
            config.pluginmanager.register(plugin, f"questwalk-{type(plugin).__name__}")
    except QuestwalkError as error:
        raise pytest.UsageError(str(error)) from error


def _plugins(context: Context, walks: bool) -> Iterator[object]:
    config, option = context.config, context.config.option
    told = getattr(config, "workerinput", {}).get(WORKER_INPUT)
    choice = msgspec.json.decode(told, type=Choice) if told else choose(context) if walks else Choice()
    if walks or not option.file_or_dir:
        config.args = []  # pytest collects nothing itself
    baseline = Baseline(context.baseline, updating=option.walk_baseline_update) if context.baseline else None
    if not context.is_worker:
        yield Results(context, choice)
        yield from _writers(context, baseline)
    yield (walking := Walks(context, choice, baseline))
    if not context.is_worker:
        yield Summary(context, walking.runner.walker, choice)
    if option.walk_crawl:
        yield CrawlPlugin(context)


def _writers(context: Context, baseline: Baseline | None) -> Iterator[object]:
    option = context.config.option
    yield SealWriter(context)
    if option.walk_json:
        yield JsonWriter(context, context.here / option.walk_json)
    if baseline:
        yield BaselineWriter(context, baseline)
    if option.walk_ledger:
        yield LedgerWriter(context)
    if option.walk_agent != "off":
        yield UsageWriter(context)
    if option.walk_html or actions.in_actions():
        yield Reporting(context)
