"""Ruby."""

from pytest_questwalk.languages.base import Language, words


class Ruby(Language):
    name = "ruby"
    labels = words("ruby rb irb")
    suffixes = words("rb rake gemspec ru")
    file_names = words("gemfile rakefile vagrantfile brewfile")
    interpreters = words("ruby irb")


LANGUAGES = (Ruby(),)
