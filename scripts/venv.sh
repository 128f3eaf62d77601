# Shared by ./run and ./check, which set $root. `prepare LOCK` makes .venv hold
# requirements/LOCK.txt and this checkout, and sets $bin to its programs.

venv=$root/.venv

prepare() {
    # The stamp names the checkout too, since a venv does not survive being moved.
    stamp="$root $(cat "$root/pyproject.toml" "$root"/requirements/*.txt | cksum)"
    find_bin
    [ -x "$bin/python" ] && [ "$(cat "$venv/$1.stamp" 2>/dev/null)" = "$stamp" ] && return
    for python in python3 python3.14 python3.13 python3.12 python3.11 python; do
        if "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            "$python" "$root/scripts/install.py" "$1" "$stamp" </dev/null >&2 || exit
            find_bin
            return
        fi
    done
    echo "Kibitz needs Python 3.11 or newer, and there is none on PATH." >&2
    exit 1
}

find_bin() {
    bin=$venv/bin
    if [ -d "$venv/Scripts" ]; then bin=$venv/Scripts; fi
}
