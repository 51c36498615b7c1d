#!/bin/sh
# Turns a Debian system with the packages of packages.txt and runtimes.txt into the learner's machine.
set -eu
useradd --uid 1000 --comment Learner --shell /bin/bash --no-create-home learner
install -d -o learner -g learner /home/learner
cat > /etc/sudoers.d/learner <<'RULES'
learner ALL=(ALL:ALL) NOPASSWD: ALL
# Root needs the way to the proxy and the package indexes too.
Defaults !env_reset, !secure_path, always_set_home, env_delete = npm_config_prefix
# The harness watches one terminal to see whether a command waits for input.
Defaults !use_pty
RULES
chmod 0440 /etc/sudoers.d/learner

# A learner's Python starts with pip alone, so pipx and its libraries move out of its sight.
library=/opt/runtimes/lib/python3.15/site-packages
mkdir /opt/runtimes/lib/pipx
find $library -mindepth 1 -maxdepth 1 ! -name pip ! -name 'pip-*' -exec mv -t /opt/runtimes/lib/pipx {} +
rm -f /opt/runtimes/bin/userpath /opt/runtimes/bin/*argcomplete*
cat > /opt/runtimes/bin/pipx <<'PROGRAM'
#!/opt/runtimes/bin/python3
import sys
sys.path.insert(0, "/opt/runtimes/lib/pipx")
from pipx.main import cli
sys.exit(cli())
PROGRAM

# Only these go first on PATH: the runtimes bring their own openssl, sqlite3 and more, which must not hide Debian's.
for program in python python3 python3.15 pip pip3 pipx uv uvx node npm npx; do
  ln -s "/opt/runtimes/bin/$program" /usr/local/bin/
done
ln -s /opt/runtimes/bin/python3 /usr/bin/python3
python3 -m compileall -qq -x '/(tests?|idlelib)/' /opt/runtimes/lib/python3.15 /opt/runtimes/lib/pipx || true
