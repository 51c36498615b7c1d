from pytest_questwalk.youtube.apply import *  # noqa: F403
