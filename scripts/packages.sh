# Sourced by run, test and lint: the Debian packages that each needs, and how to get them.
# shellcheck shell=bash disable=SC2034

build_packages=(
  gcc binutils libc6-dev cmake ninja-build pkg-config python3-glad
  lua5.4 liblua5.4-dev lua-argparse lua-expat libjansson-dev libcglm-dev libstb-dev fonts-dejavu-core
  libglfw3-dev libsdl2-dev
  libsqlite3-dev libcsv-dev libvulkan-dev
  libassimp-dev libdraco-dev libmeshoptimizer-dev libwebp-dev
  g++ glslang-dev spirv-headers spirv-tools spirv-cross libspirv-cross-c-shared-dev
  libegl1 libegl-mesa0 libgl1-mesa-dri
)
test_packages=(
  git git-lfs procps python3-jsonschema
  libcmocka-dev lua-busted lua-dkjson lua-filesystem
  sqlite3 strace
  mesa-vulkan-drivers libgl1 libglx-mesa0 xvfb xauth x11-utils xdotool bsdutils
  python3-junitparser libbenchmark-tools python3-scipy cmark-gfm
  chromium
  glmark2-x11 glmark2-es2-x11 mesa-utils apitrace libgles-dev
  weston glmark2-wayland godot3
  qml-qt6 qml6-module-qtquick qml6-module-qtquick-window qml6-module-qtqml-workerscript qt6-qpa-plugins
  assimp-testmodels gltfpack python3-pil
  curl dpkg-dev file zsh fish
  libegl-dev libgl-dev libopengl-dev glslang-tools glslc vulkan-validationlayers
  vulkan-tools mpv vkd3d-demos gfxreconstruct
  gcc-mingw-w64-x86-64-win32 wine64
)
sanitize_packages=(clang libclang-rt-dev)
lint_packages=(clang-format clang-tidy lua-check shellcheck git)

# Installs those of the packages that are missing, and says which.
need_packages() {
  if ! command -v dpkg-query >/dev/null || ! command -v apt-get >/dev/null; then
    echo "This is not a Debian system. If the build fails, install your system's versions of:" >&2
    printf '  %s\n' "$@" >&2
    return
  fi
  local package missing=() as_root=() installed
  installed=$(dpkg-query -W -f '${db:Status-Status} ${Package}\n' "$@" 2>/dev/null || true)
  for package in "$@"; do
    grep -qxF "installed $package" <<<"$installed" || missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0

  echo "Installing missing packages: ${missing[*]}" >&2
  if [ "$(id -u)" -ne 0 ]; then
    if ! command -v sudo >/dev/null; then
      echo "error: there is no sudo; as root, run: apt-get install ${missing[*]}" >&2
      exit 3
    fi
    as_root=(sudo)
  fi
  "${as_root[@]}" apt-get update -qq >&2 || true # one dead mirror need not stop the rest
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq -y --no-install-recommends "${missing[@]}" >/dev/null || exit 3
}

# Configures a preset and builds it, or one target of it, showing the output only if that fails.
build() {
  local root=$1 preset=$2 folder=$3 target=${4:-all} log
  [ -f "$root/$folder/.ninja_log" ] || echo "Building in $folder/" >&2
  if ! log=$(cd "$root" && cmake --preset "$preset" 2>&1 && cmake --build "$folder" --target "$target" 2>&1); then
    echo "$log" >&2
    exit 3
  fi
}
