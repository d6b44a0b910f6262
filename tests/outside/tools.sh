# shellcheck shell=bash
# Installs the pinned tools and puts them on PATH. Source it from this folder.

tools="${ASKBACK_TOOLS_DIR:-$HOME/.cache/askback}"
mkdir -p "$tools"

# Node runs TypeScript directly from 22.18 on.
node_is_recent() {
  [ "$(node -p 'Boolean(process.features.typescript)' 2>/dev/null)" = true ]
}

install_node() {
  node_is_recent && return
  if [ ! -x "$tools/node/bin/node" ]; then
    if ! command -v micromamba >/dev/null; then
      echo "Install Node.js 22.18 or later, or micromamba, which can fetch it." >&2
      return 1
    fi
    micromamba create --yes --quiet --prefix "$tools/node" --channel conda-forge 'nodejs>=22.18,<25'
  fi
  PATH="$tools/node/bin:$PATH"
}

find_actionlint() {
  PATH="$PATH:$tools/actionlint/bin"
  command -v actionlint >/dev/null && return
  command -v micromamba >/dev/null &&
    micromamba create --yes --quiet --prefix "$tools/actionlint" --channel conda-forge actionlint=1.7.12
}

install_node_packages() {
  cmp -s package-lock.json node_modules/.installed && return
  npm ci --no-audit --no-fund --ignore-scripts
  cp package-lock.json node_modules/.installed
}

# One environment to a list, because their pins conflict.
install_python_packages() {
  local list="requirements/$1.txt" venv="$tools/venv-$1"
  cmp -s "$list" "$venv/installed.txt" && return
  python3 -m venv --clear "$venv"
  "$venv/bin/pip" install --quiet --disable-pip-version-check --no-compile --requirement "$list"
  cp "$list" "$venv/installed.txt"
}

# Builds the drop-ins' packages, once for each state of their source.
pack_drop_ins() {
  local state work
  state=$(cd ../../packages && find . -name node_modules -prune -o -type f -print0 | sort -z |
    xargs -0 sha256sum | sha256sum)
  export ASKBACK_PACKAGES_DIR=$tools/packages-${state:0:16}
  [ -d "$ASKBACK_PACKAGES_DIR" ] && return
  work=$(mktemp -d "$tools/packing-XXXXXX")
  ../../packages/pack "$work" >&2
  # Another run may have finished first.
  mv --no-target-directory "$work" "$ASKBACK_PACKAGES_DIR" 2>/dev/null || rm -r "$work"
}

install_node
install_node_packages
(cd drop-ins/oldest-sdks && install_node_packages)
for name in client oldest-mcp sam ministack; do
  install_python_packages "$name"
done
pack_drop_ins

export ASKBACK_TOOLS_DIR="$tools"
export PATH="$PWD/node_modules/.bin:$PATH"
