"""Token counts, and what they cost by `prices.yml` here, and over it the repository's own file."""

from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct

from pytest_questwalk.files import read_yaml

OWN_PRICES = "_data/ai_pricing.yml"

Amount = Annotated[float, Meta(ge=0)]


class CacheWrites(Struct):
    ephemeral_1h_input_tokens: int = 0


class Usage(Struct):
    """The `usage` object of the Messages API, which Claude Code passes on."""

    input_tokens: int = 0
    output_tokens: int = 0
    cache_read_input_tokens: int | None = None
    cache_creation_input_tokens: int | None = None
    cache_creation: CacheWrites | None = None


class Price(Struct, frozen=True, forbid_unknown_fields=True):
    """USD per million tokens."""

    input: Amount
    output: Amount
    cache_read: Amount | None = None
    """For a model that the multiplier does not fit."""


class Multipliers(Struct, frozen=True, forbid_unknown_fields=True):
    cache_read: Amount = 0.1
    cache_write_5m: Amount = 1.25
    cache_write_1h: Amount = 2.0


class Prices(Struct, forbid_unknown_fields=True):
    multipliers: Multipliers = Multipliers()
    models: dict[str, Price] = {}

    def of(self, model: str) -> Price:
        longest_prefix = max(filter(model.startswith, self.models), key=len, default="default")
        return self.models[longest_prefix]

    def cost(self, model: str, usage: Usage) -> float:
        price, times = self.of(model), self.multipliers
        for_an_hour = usage.cache_creation.ephemeral_1h_input_tokens if usage.cache_creation else 0
        for_minutes = max(0, (usage.cache_creation_input_tokens or 0) - for_an_hour)
        weighted_input = usage.input_tokens + for_minutes * times.cache_write_5m + for_an_hour * times.cache_write_1h
        per_read = price.input * times.cache_read if price.cache_read is None else price.cache_read
        reads = (usage.cache_read_input_tokens or 0) * per_read
        return (weighted_input * price.input + reads + usage.output_tokens * price.output) / 1e6


def shipped_prices() -> Prices:
    return read_yaml(Path(__file__).with_suffix(".yml"), Prices)


def load_prices(root: Path) -> Prices:
    own = read_yaml(root / OWN_PRICES, Prices) if (root / OWN_PRICES).exists() else Prices()
    shipped = {name: price for name, price in shipped_prices().models.items() if not name.startswith(tuple(own.models))}
    return Prices(own.multipliers, shipped | own.models)
