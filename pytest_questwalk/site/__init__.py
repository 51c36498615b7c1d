"""A docs site on disk: which pages there are, their order, and their includes."""

from pytest_questwalk.site.contents import order, pages_before
from pytest_questwalk.site.files import files_of
from pytest_questwalk.site.loading import load_document, load_plan, read_source
from pytest_questwalk.site.pages import Found, LeftOut, find_pages, is_page, repository_of

__all__ = [
    "Found",
    "LeftOut",
    "files_of",
    "find_pages",
    "is_page",
    "load_document",
    "load_plan",
    "order",
    "pages_before",
    "read_source",
    "repository_of",
]
