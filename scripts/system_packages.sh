#!/usr/bin/env bash
# Usage: system_packages.sh PACKAGE...
# Installs those of the named Debian packages that are missing.
set -euo pipefail

if ! command -v apt-get >/dev/null; then
    echo "This is no Debian system, so install the equivalents of these yourself: $*" >&2
    exit 0
fi
missing=()
for package; do
    [[ $(dpkg-query --show --showformat '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
done
((${#missing[@]})) || exit 0

apt=(env DEBIAN_FRONTEND=noninteractive apt-get --yes -qq)
((EUID == 0)) || apt=(sudo "${apt[@]}")
"${apt[@]}" update
"${apt[@]}" install --no-install-recommends "${missing[@]}"
