from pytest_questwalk.youtube.client import *  # noqa: F403
