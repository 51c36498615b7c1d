#!/usr/bin/env bash
# Installs from a wheel and from a git URL, outside the checkout, and does the main job as an ordinary user.
set -euo pipefail
checkout=$PWD
out=$(mktemp -d)
trap 'rm -rf "$out"' EXIT
chmod 755 "$out"

# An ordinary user may be unable to read our own Python.
micromamba create --yes --quiet --always-copy --prefix "$out/python" --channel conda-forge python=3.15 pip
pip wheel --quiet --no-deps --wheel-dir "$out" .
for source in "$out"/*.whl "git+file://$checkout"; do
  home=$(mktemp -d -p "$out")
  "$out/python/bin/python3" -m venv --without-pip "$home/env"
  pip --python "$home/env/bin/python" install --quiet "$source"
  mkdir "$home/project"
  (
    cd "$home/project"
    printf '[project]\nname = "questwalk-sample"\nversion = "1"\nscripts.sample = "sample:main"\n' >pyproject.toml
    echo 'def main(): print("installed")' >sample.py
    printf '```console\n$ sample\ninstalled\n```\n' >README.md
    printf '```console\n$ sample | sudo tee /etc/sample\ninstalled\n$ rg -c . /etc/sample\n1\n```\n' >root.md
    chown -R nobody "$home"
    user=(setpriv --reuid=nobody --regid=nogroup --clear-groups env -i PATH="$home/env/bin:/usr/bin:/bin" HOME="$home")
    user+=(SSL_CERT_FILE=/etc/ssl/certs/ca-certificates.crt)
    "${user[@]}" questwalk walk -q README.md --walk-install . --sandbox bwrap --walk-strict
    "${user[@]}" questwalk verify reports
    "${user[@]}" git init --quiet
    "${user[@]}" questwalk init --lanes --source "git+https://code.example/team/pytest-questwalk@v1" >/dev/null
    test -s .github/workflows/quest-perfection.yml

    # Only root may use the engine. The second installation finds the image up to date.
    DOCKER_HOST=$QUESTWALK_TEST_DOCKER QUESTWALK_CACHE=$out/cache ../env/bin/questwalk image --sandbox bwrap
    chown -hR nobody:nogroup "$out/cache"
    with_root=(walk -q root.md --walk-install . --walk-install apt:ripgrep --walk-strict)
    "${user[@]}" QUESTWALK_CACHE="$out/cache" questwalk "${with_root[@]}" --sandbox bwrap
    chown -R root .
    DOCKER_HOST=$QUESTWALK_TEST_DOCKER ../env/bin/questwalk "${with_root[@]}" --sandbox docker
  )
done
