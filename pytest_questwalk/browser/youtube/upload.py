from pytest_questwalk.youtube.upload import *  # noqa: F403
