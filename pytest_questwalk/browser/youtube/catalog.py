from pytest_questwalk.youtube.catalog import *  # noqa: F403
