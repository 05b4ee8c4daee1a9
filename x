#!/usr/bin/env bash
# Sets this machine up for Hulldown, builds it and runs it.
#
#   ./x play              open the main menu
#   ./x play FLAGS        go straight into a match; see ./x play --help
#   ./x host FLAGS        open a LAN match, or with join or find, join one or list them
#   ./x bake FLAGS        bake the assets; playing does this by itself
#   ./x bench NAME        run a benchmark with the game's binary
#   ./x headless ARGS     run hulldown-headless, which is built without Bevy
#   ./x dedicated [FILE]  host all evening with no window
#   ./x example NAME      run a library's example; docs/libraries.md lists them
#   ./x web               build the web page into web/dist, after an edit
#   ./x package [FLAGS]   build a release into dist; --cdn URL says where its cdn folder will be
#   ./x test [FILTER]     run the tests; those of the page are `web`
#   ./x soak [MINUTES]    play an evening of faults on a private LAN, as root
#   ./x fuzz TARGET [S]   fuzz a parser; docs/testing.md lists them
#   ./x lint              check formatting, types and web/dist, and run the linters
#
# The game reads and watches this checkout's assets, unless $HULLDOWN_ASSETS names others.
# Builds go to $CARGO_TARGET_DIR, by default ~/.cache/hulldown/target.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-${XDG_CACHE_HOME:-$HOME/.cache}/hulldown/target}
PATH=$PATH:${CARGO_HOME:-$HOME/.cargo}/bin:/usr/sbin

# Each need is a Debian package, and how to tell on any Linux that it is met.
to_compile=('gcc=command cc' 'libc6-dev=header stdio.h')
to_play=(
  'pkg-config=command pkg-config' 'libudev-dev=module libudev' 'libwayland-dev=module wayland-client'
  'libasound2-dev=module alsa'
  'libvulkan1=library libvulkan.so.1' 'mesa-vulkan-drivers=driver vulkan'
  'libx11-xcb1=library libX11-xcb.so.1' 'libxkbcommon-x11-0=library libxkbcommon-x11.so.0'
  'libxcursor1=library libXcursor.so.1' 'libxi6=library libXi.so.6'
)
to_test=(
  'xvfb=command Xvfb' 'xdotool=command xdotool' 'imagemagick=command import' 'nginx-light=command nginx'
  'ffmpeg=command ffprobe'
  'fonts-noto-cjk=font 6226' 'fonts-noto-color-emoji=font 1f525' 'fonts-dejavu-core=font 5e9'
  'fontconfig=command fc-list'
)
to_bench_bake=('nginx-light=command nginx' 'ninja-build=command ninja')
to_bench_hub=('nginx-light=command nginx' 'wrk=command wrk')
to_build_web=('nodejs=command node' 'npm=command npm')
to_test_web=('chromium=browser chromium')
to_soak=('iproute2=command ip' 'nftables=command nft')
to_fuzz=('g++=command c++')
to_lint=('shellcheck=command shellcheck')

say() { echo "x: $*" >&2; }
fail() { say "$*" && exit 1; }
has() { command -v "$1" >/dev/null; }

is_met() {
  case $1 in
    command) has "$2" ;;
    browser) [[ -n ${CHROMIUM:-} ]] || has "$2" ;;
    header) echo "#include <$2>" | cc -E - ;;
    module) pkg-config --exists "$2" ;;
    library) grep -qF "$2" <<<"$(PATH=$PATH:/sbin:/usr/sbin ldconfig -p)" ;;
    font) [[ -n $(fc-list ":charset=$2") ]] ;;
    driver) compgen -G "/usr/share/$2/icd.d/*.json" || compgen -G "/etc/$2/icd.d/*.json" ;;
  esac >/dev/null 2>&1
}

install_packages() {
  local as_root=()
  if ((EUID != 0)); then
    has sudo || fail "there is no sudo here; as root, run: apt-get install $*"
    as_root=(sudo)
  fi
  say "installing missing system packages${as_root[*]:+ with sudo}: $*"
  # One unreachable source fails the update, and need not fail the install.
  "${as_root[@]}" apt-get update -qq >&2 || true
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >&2
}

need() {
  [[ $(uname) == Linux ]] || return 0
  local need kind name packages=() names=()
  for need in "$@"; do
    read -r kind name <<<"${need#*=}"
    is_met "$kind" "$name" || { packages+=("${need%%=*}") && names+=("the $kind $name (Debian's ${need%%=*})"); }
  done
  ((${#packages[@]})) || return 0
  if has apt-get; then
    install_packages "${packages[@]}"
  else
    say "install these with your package manager, then run this again:"
    printf '  %s\n' "${names[@]}" >&2
    exit 1
  fi
}

is_at_least() { [[ $(printf '%s\n' "$1" "$2" | sort -V | head -n 1) == "$1" ]]; }

is_recent_rust() {
  local found
  found=$(rustc --version 2>/dev/null | cut -d ' ' -f 2) || return 1
  is_at_least "$1" "$found"
}

need_rust() {
  local wanted
  wanted=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' "$root/Cargo.toml")
  is_recent_rust "$wanted" && return
  if ! has rustup && has apt-get; then
    say "Rust $wanted or later is needed; installing it with rustup, from https://sh.rustup.rs"
    need 'curl=command curl' 'ca-certificates=command update-ca-certificates'
    curl --proto '=https' --tlsv1.2 -sSf https://sh.rustup.rs | sh -s -- -y --default-toolchain "$wanted" >&2 || true
  fi
  has rustup || fail "Rust $wanted or later is needed; install it from https://rustup.rs, then run this again"
  # The machine's default toolchain is left as it is.
  if ! rustup run "$wanted" rustc --version >/dev/null 2>&1; then
    say "installing Rust $wanted through rustup"
    rustup toolchain install "$wanted" --no-self-update >&2
  fi
  export RUSTUP_TOOLCHAIN=$wanted
  PATH=$(dirname "$(rustup which cargo)"):$PATH
}

# Checkouts share the target folder, and cargo judges a source by its age alone: it would take a
# newer build of another checkout for this one's. Dependencies are kept.
claim_target() {
  local stamp=$CARGO_TARGET_DIR/checkout
  if [[ ! -d $CARGO_TARGET_DIR ]]; then
    say "the first build compiles every dependency; with Bevy, that is 25 to 50 minutes on two cores"
  elif [[ $(cat "$stamp" 2>/dev/null) != "$root" ]]; then
    run_cargo clean --workspace --quiet
  fi
  mkdir -p "$CARGO_TARGET_DIR"
  echo "$root" >"$stamp"
}

prepare() {
  need "${to_compile[@]}" "$@"
  need_rust
  claim_target
}

# Not from the root, so that a path among the arguments means what the user meant.
run_cargo() { cargo "$1" --locked --manifest-path "$root/Cargo.toml" "${@:2}"; }

run_game() { HULLDOWN_ASSETS=${HULLDOWN_ASSETS:-$root/assets} run_cargo run "$@"; }

run_npm() { npm --prefix "$root/web" --silent "$@"; }

prepare_web() {
  need "${to_build_web[@]}" "$@"
  local found stamp=$root/web/node_modules/.lock
  found=$(node --version)
  is_at_least 20.19 "${found#v}" || fail "the web page needs Node.js 20.19 or later, and this is $found; see https://nodejs.org"
  cmp -s "$root/web/package-lock.json" "$stamp" && return
  say "installing the web page's packages"
  run_npm ci --no-audit --no-fund
  cp "$root/web/package-lock.json" "$stamp"
}

check_web() (
  built=$(mktemp -d)
  trap 'rm -rf "$built"' EXIT
  run_npm run lint
  run_npm run build -- --outDir "$built" --emptyOutDir --logLevel warn
  diff -rq "$built" "$root/web/dist" >&2 || fail "web/dist is not what its sources build; run ./x web"
)

# Folding twin functions and packing relocations take 4 MB off the archive, where the linker and the C
# library can do them.
build_release() {
  local binary flags=(-C 'link-arg=-Wl,-O2,--icf=all,-z,pack-relative-relocs') probe=$CARGO_TARGET_DIR/probe
  { [[ $(uname) == Linux ]] && rustc - -o "$probe" "${flags[@]}" <<<'fn main() {}' && "$probe"; } 2>/dev/null ||
    flags=(-C strip=symbols)
  for binary in hulldown hulldown-headless; do
    run_cargo rustc --release --bin "$binary" -- "${flags[@]}"
  done
}

package() {
  local work=$CARGO_TARGET_DIR/package dist=$root/dist
  local headless=(env -u HULLDOWN_ASSETS -u HULLDOWN_CDN "$CARGO_TARGET_DIR/release/hulldown-headless" --data-dir "$work/data")
  build_release
  "${headless[@]}" bake --out "$work/content" --collect >&2
  "$root/.ci/licences" >"$work/dependencies.txt"
  rm -rf "$dist/cdn"
  mkdir -p "$dist"
  cp -R "$work/content/cdn" "$dist/cdn"
  "${headless[@]}" package --content "$work/content" --notices "$work/dependencies.txt" --out "$dist" "$@"
  say "$dist/cdn is for any static web server, or to be put in the unpacked game's content folder"
}

# With no unsafe code there is nothing for a sanitiser to find, and without one stable Rust will do.
fuzz() {
  local work=$CARGO_TARGET_DIR/fuzz
  has cargo-fuzz || cargo install --locked cargo-fuzz
  mkdir -p "$work/corpus/$1" "$work/findings"
  cd "$root"
  HULLDOWN_FUZZ=$1 HULLDOWN_CORPUS=$work/corpus/$1 CARGO_PROFILE_RELEASE_STRIP=false \
    cargo fuzz run --fuzz-dir tests/fuzz --target-dir "$work" --features libfuzzer --sanitizer none \
    --codegen-units 16 parser "$work/corpus/$1" -- -max_total_time="${2:-600}" -rss_limit_mb=1024 -timeout=60 \
    -max_len=65536 -print_final_stats=1 -artifact_prefix="$work/findings/$1-"
}

describes_a_match() {
  while (($#)); do
    case $1 in
      --data-dir | --bind | --assets | --content | --cdn | --cache-limit) shift 2 || return 0 ;;
      --data-dir=* | --bind=* | --assets=* | --content=* | --cdn=* | --cache-limit=* | --json) shift ;;
      *) return 0 ;;
    esac
  done
  return 1
}

case ${1:-} in
  play)
    prepare "${to_play[@]}"
    describes_a_match "${@:2}" || shift
    run_game -- "$@"
    ;;
  host | join | find)
    prepare "${to_play[@]}"
    run_game -- "$@"
    ;;
  bench)
    [[ ${2:-} != bake ]] || need "${to_bench_bake[@]}"
    [[ ${2:-} != hub ]] || need "${to_bench_hub[@]}"
    prepare "${to_play[@]}"
    run_game -- "$@"
    ;;
  bake | dedicated)
    prepare
    run_game --no-default-features --bin hulldown-headless -- "$@"
    ;;
  headless)
    prepare
    run_game --no-default-features --bin hulldown-headless -- "${@:2}"
    ;;
  example)
    [[ -n ${2:-} ]] || fail "name an example; docs/libraries.md lists them"
    prepare "${to_play[@]}"
    run_cargo build --workspace --example "$2"
    exec "$CARGO_TARGET_DIR/debug/examples/$2" "${@:3}"
    ;;
  web)
    prepare_web
    run_npm run build
    ;;
  package)
    prepare "${to_play[@]}"
    package "${@:2}"
    ;;
  test)
    prepare "${to_play[@]}" "${to_test[@]}"
    run_cargo test --workspace "${@:2}"
    if [[ ${2:-web} == web ]]; then
      prepare_web "${to_test_web[@]}"
      run_npm test
    fi
    ;;
  soak)
    prepare "${to_soak[@]}"
    run_cargo test --no-default-features --bench soak -- "${@:2}"
    ;;
  fuzz)
    [[ -n ${2:-} ]] || fail "name a target; docs/testing.md lists them"
    prepare "${to_fuzz[@]}"
    fuzz "${@:2}"
    ;;
  lint)
    prepare "${to_play[@]}" "${to_fuzz[@]}" "${to_lint[@]}"
    if ! { cargo fmt --version && cargo clippy --version; } >/dev/null 2>&1; then
      say "installing rustfmt and clippy through rustup"
      rustup component add rustfmt clippy >&2
    fi
    cargo fmt --manifest-path "$root/Cargo.toml" --all --check
    run_cargo clippy --workspace --all-targets --features fuzz/libfuzzer -- --deny warnings
    shellcheck "$root/x" "$root"/.ci/* "$root/assets/package/add-to-menu.sh"
    prepare_web
    check_web
    ;;
  *)
    sed -n '2,/^set /s/^# \{0,1\}//p' "${BASH_SOURCE[0]}" >&2
    [[ ${1:-} == -h || ${1:-} == --help || ${1:-} == help ]] || exit 2
    ;;
esac
