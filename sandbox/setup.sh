#!/bin/sh
# Turns a Debian system with the packages of packages.txt and runtimes.txt into the learner's machine.
set -eu
useradd --uid 1000 --comment Learner --shell /bin/bash --no-create-home learner
install -d -o learner -g learner /home/learner
cat > /etc/sudoers.d/learner <<'RULES'
learner ALL=(ALL:ALL) NOPASSWD: ALL
# Root needs the way to the proxy and the package indexes too.
Defaults !env_reset, !secure_path, always_set_home, env_delete = "npm_config_prefix GEM_HOME"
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

# The machine is thrown away, so dpkg need not wait for the disk.
echo force-unsafe-io > /etc/dpkg/dpkg.cfg.d/questwalk

# No systemd runs here, so the services that have an init script are run by that.
cat > /usr/local/bin/systemctl <<'PROGRAM'
#!/bin/sh
refuse() {
  echo "System has not been booted with systemd as init system (PID 1). Can't operate." >&2
  exit 1
}
verb= names= now= quiet=
for word; do
  case $word in
    --now) now=1;; -q|--quiet) quiet=1;; --no-pager|-l|--full) ;; -*) refuse;;
    *) [ "$verb" ] && names="$names ${word%.service}" || verb=$word;;
  esac
done
[ "$names" ] || refuse
for name in $names; do
  [ -x "/etc/init.d/$name" ] || refuse
  case $verb,$now in
    start,*|restart,*|reload,*|enable,1) service "$name" "$(echo "$verb" | sed s/enable/start/)" </dev/null &&
      service "$name" status >/dev/null || refuse;;
    stop,*|disable,1) service "$name" stop && ! service "$name" status >/dev/null || refuse;;
    enable,|disable,) update-rc.d "$name" "$verb" || refuse;;
    status,*) service "$name" status || refuse;;
    is-active,*) service "$name" status >/dev/null || refuse; [ "$quiet" ] || echo active;;
    *) refuse;;
  esac
done
PROGRAM
# Root in a container may not read which program another user's process runs, so a service is found by its name.
dpkg-divert --quiet --local --rename --divert /usr/sbin/start-stop-daemon.real /usr/sbin/start-stop-daemon
cat > /usr/sbin/start-stop-daemon <<'PROGRAM'
#!/bin/bash
words=("$@")
[[ " $* " =~ \ (--start|-S)\  ]] || for at in "${!words[@]}"; do
  case ${words[at]} in
    --exec|-x) name=${words[at+1]##*/}; words[at]=--name; words[at+1]=${name:0:15};;
  esac
done
exec /usr/sbin/start-stop-daemon.real "${words[@]}"
PROGRAM
cat > /usr/sbin/policy-rc.d <<'PROGRAM'
#!/bin/sh
# Debian starts a service when it is installed. We do so ourselves, so that one which cannot run spoils no install.
[ "$1" != --quiet ] || shift
action=$(echo "$2" | tr -d '()')
case $action in
  start|restart) [ "$QUESTWALK_BUILDING" ] || timeout 30 service "$1" "$action" </dev/null >/dev/null 2>&1;;
esac
exit 101
PROGRAM
chmod 0755 /usr/local/bin/systemctl /usr/sbin/start-stop-daemon /usr/sbin/policy-rc.d
