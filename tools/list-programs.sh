#!/bin/sh
# Rewrites the list of real programs from Debian's index of package contents. Needs `apt-file update` first.
set -eu
apt-file search --regexp '^/(usr/)?s?bin/[a-z][a-z0-9+_-]{1,11}$' |
  sed -E 's|^([^:]+): .*/([^/]+)$|\2 \1|' | LC_ALL=C sort -u -k1,1 | gzip -9n \
  >"$(dirname "$0")/../pytest_questwalk/languages/programs.txt.gz"
