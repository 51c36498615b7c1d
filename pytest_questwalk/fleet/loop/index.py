"""The site's page that shows the dashboard, and lists the reports of the walks."""

from pathlib import Path

import yaml

from pytest_questwalk import frontmatter
from pytest_questwalk.files import read_page, write_atomic
from pytest_questwalk.ledger import dashboard
from pytest_questwalk.ledger.book import Book
from pytest_questwalk.markup import literal

INDEX = "index.md"
REPORTS_LISTED = 60


def write_index(book: Book, report_pages: str) -> None:
    """The front matter that the page already has is the site's, and stays."""
    root = book.curriculum.root
    path = root / report_pages / INDEX
    head = (frontmatter.split(read_page(path))[0] if path.exists() else "") or _front_matter(path.parent)
    names = sorted((page.stem for page in path.parent.glob("[0-9]*.md")), reverse=True)[:REPORTS_LISTED]
    ending = "/" if (root / "_config.yml").exists() else ".md"  # Jekyll serves each report as a folder
    links = "".join(f"- [{literal(name)}](<{name}{ending}>)\n" for name in names)
    write_atomic(path, f"{head}\n{dashboard.render(book)}\n## Latest reports\n\n{links}")


def _front_matter(folder: Path) -> str:
    fields = {
        "title": "Quest reports",
        "description": "Where each slice of the curriculum stands today, with the reports of the latest walks.",
        "permalink": f"/{folder.name.lstrip('_')}/",
        "render_with_liquid": False,
    }
    return f"---\n{yaml.safe_dump(fields, sort_keys=False, width=1000)}---\n"
