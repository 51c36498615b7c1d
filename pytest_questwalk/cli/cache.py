import argparse
import contextlib
from datetime import datetime

from pytest_questwalk.markup import counted
from pytest_questwalk.sandbox.protocol import SandboxError
from pytest_questwalk.settings import load_settings
lazy from pytest_questwalk.sandbox import cache
lazy from pytest_questwalk.sandbox.docker_layers import remove_unused
lazy from pytest_questwalk.sandbox.engine import connect


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--clear", action="store_true", help="remove the environments and downloads")
    parser.add_argument("--clear-all", action="store_true", help="remove the image for bubblewrap too")


def run(args: argparse.Namespace) -> int:
    if args.clear or args.clear_all:
        print(f"Removed {_mib(cache.trim(-1, images=args.clear_all))}. What a running walk uses is kept.")
        with contextlib.suppress(SandboxError):  # there may be no engine
            remove_unused(connect())
    entries, limit = cache.entries(), load_settings(args.curriculum).cache_gib
    print(f"{cache.cache_root()} holds {_mib(sum(entry.size for entry in entries))} of at most {limit:g} GiB.")
    for entry in reversed(entries):
        if entry.kind != cache.DOWNLOADS:
            used = datetime.fromtimestamp(entry.used)
            print(f"{_mib(entry.size):>12}  used {used:%Y-%m-%d %H:%M}  {entry.kind:<9} {entry.description}")
    if downloads := [entry.size for entry in entries if entry.kind == cache.DOWNLOADS]:
        print(f"{_mib(sum(downloads)):>12}  {counted(len(downloads), 'download')}")
    return 0


def _mib(size: int) -> str:
    return f"{size / (1 << 20):.1f} MiB"
