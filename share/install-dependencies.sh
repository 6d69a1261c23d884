#!/usr/bin/env bash
# Installs what building the tool needs on Debian 12, and any further packages named as arguments.
# It does nothing if they are all there.
set -euo pipefail

packages=(g++ cmake make libopenms-dev openms-common qtbase5-dev libxerces-c-dev libboost-dev
  zlib1g-dev libbz2-dev libisal-dev liblzma-dev libzstd-dev nlohmann-json3-dev "$@")

missing=()
for package in "${packages[@]}"; do
  status=$(dpkg-query --show --showformat='${db:Status-Status}' "$package" 2>/dev/null || true)
  [[ $status == installed ]] || missing+=("$package")
done
[[ ${#missing[@]} -gt 0 ]] || exit 0

as_root=()
[[ $EUID -eq 0 ]] || as_root=(sudo)
echo "Installing ${missing[*]}"
"${as_root[@]}" apt-get update -qq
# Slim container images drop /usr/share/doc, where openms-doc has the example data.
"${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
  -o 'Dpkg::Options::=--path-include=/usr/share/doc/openms/*' "${missing[@]}"
