"""A small site for the content lanes, and scripted roles that work on it."""

import yaml

from tests.support.messages_api import MessagesApi, calls, in_turn

BODY = """\
## 🎯 Quest Objectives

- [ ] Light the lamp in the wizard's tower, as the first spell of this quest and adventure.

## 🗺️ Quest Prerequisites

A terminal.

## 🌍 Choose Your Adventure Platform

Linux, macOS and Windows will all do.

```bash
echo lit > lamp.txt
```

Then look at it:

```bash
cat lamp.txt
```

## 🏆 Rewards

You have lit the lamp, and the realm is a little brighter.

## Next

- The oil
- The wick
- The glass
- The long watch
"""


def quest(slug, body=BODY, folder="0001", **meta):
    fields = {
        "title": f"The {slug}",
        "description": "Light a lamp from the terminal, and check that it burns as it should.",
        "author": "Test",
        "date": "2026-01-01T00:00:00.000Z",
        "layout": "quest",
        "keywords": {"primary": ["lamp", "echo", "cat"]},
        "level": "0001",
        "difficulty": "🟢 Easy",
        "estimated_time": "5 minutes",
        "quest_type": "main_quest",
        "permalink": f"/quests/{folder}/{slug}/",
        "fmContentType": "quest",
    }
    return f"---\n{yaml.safe_dump(fields | meta, sort_keys=False, allow_unicode=True, width=200)}---\n\n{body}"


LAMP = "pages/_quests/0001/lamp.md"
SITE = {
    LAMP: quest("lamp"),
    "_data/quests/paths.yml": "- {key: developer, levels: ['0001']}\n",
    "_data/brand/glossary.yml": "preferred: {Github: GitHub}\ndiscouraged: [seamless]\n",
    ".github/workflows/ci.yml": "on: push\n",
}


def role(files=None, **answer):
    """Writes these files, then hands in this answer."""
    writes = [calls("write", path=path, content=content) for path, content in (files or {}).items()]
    return in_turn(*([sum(writes[1:], writes[0])] if writes else []), calls("finish", **answer))


def meanwhile(action, script):
    """Somebody does `action` on GitHub while the role is at work."""

    def interrupted(request):
        if request.turn == 0:
            action()
        return script(request)

    return interrupted


def stop(hub, how, thread):
    """One of the two things that halt a lane at any moment."""
    return hub.freeze if how == "freeze" else lambda: hub.repo.label(thread, how)


def run_with(hub, script, lane, *argv, env=None, **options):
    """Run a lane with a scripted model. The result's `asked` holds each conversation's first request."""
    hub.server.requests.clear()
    with MessagesApi(script) as api:
        done = hub.lane(lane, *argv, env=api.env() | (env or {}), **options)
    done.asked = [request for request in api.requests if request.turn == 0]
    return done


def comments(thread, key):
    return [comment.body for comment in thread.comments if comment.body.startswith(f"<!-- {key} -->")]
