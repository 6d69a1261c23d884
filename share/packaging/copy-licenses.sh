#!/usr/bin/env bash
# Copies the licence of the Debian package that owns each given file, and lists where its source is.
set -euo pipefail
folder=$1
shift

# dpkg knows some libraries only by their place before /lib moved into /usr.
mapfile -t paths < <(realpath "$@")
owners=$(dpkg-query --search "${paths[@]}" "${paths[@]#/usr}" 2>/dev/null || true)

printf 'file\tpackage\tsource package\n' >"$folder/sources.tsv"
for path in "${paths[@]}"; do
  owner=$(grep -F -m 1 -e ": $path" -e ": ${path#/usr}" <<<"$owners" || true)
  package=${owner%%: *}
  copyright=/usr/share/doc/${package%:*}/copyright
  if [[ -z $package || ! -f $copyright ]]; then
    echo "Warning: no licence was found for $path; add it before you pass the bundle on." >&2
    continue
  fi
  cp "$copyright" "$folder/${package%:*}.txt"
  printf '%s\t' "${path##*/}" >>"$folder/sources.tsv"
  # shellcheck disable=SC2016 # these are dpkg's variables
  dpkg-query --show --showformat '${Package}\t${source:Package}=${source:Version}\n' "$package" \
    >>"$folder/sources.tsv"
done

# Debian's copyright files refer to these for the full texts.
[[ ! -d /usr/share/common-licenses ]] || cp -rL /usr/share/common-licenses "$folder"
