# shellcheck shell=bash
# What ./run, tests/run and .ci/run share: installing Debian packages and building. Messages go to standard error.

root=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")

product_packages=(
    ca-certificates ccache cmake g++ ninja-build protobuf-compiler
    libdnnl-dev libhwy-dev libonnx-dev libopencv-core-dev libopencv-imgproc-dev libprotobuf-dev libyaml-cpp-dev
    libclblast-dev libicu-dev libsqlite3-dev libtiff-dev libzip-dev ocl-icd-opencl-dev pocl-opencl-icd
    libqpdf-dev nlohmann-json3-dev qt6-base-dev qt6-image-formats-plugins qt6-pdf-dev qt6-qpa-plugins qt6-svg-dev
    qt6-l10n-tools qt6-tools-dev qt6-translations-l10n
    fonts-dejavu-core fonts-wqy-microhei tesseract-ocr-eng wamerican
)

say() {
    printf '==> %s\n' "$*" >&2
}

# Installs the product's packages and those named, and does nothing if they are all there.
install_packages() {
    local package missing=() as_root=()
    if ! command -v apt-get >/dev/null; then
        say "This is not Debian. Install your system's equivalents of: ${product_packages[*]} $*"
        return
    fi
    for package in "${product_packages[@]}" "$@"; do
        dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed || missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0
    say "Installing ${missing[*]}"
    if ((EUID != 0)); then
        command -v sudo >/dev/null || { say "That needs root, and there is no sudo. Run this once as root."; exit 1; }
        as_root=(sudo)
    fi
    # One broken source fails the update, yet the others may have all that is needed.
    "${as_root[@]}" apt-get update -q >&2 || true
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qy --no-install-recommends -o DPkg::Lock::Timeout=300 "${missing[@]}" >&2
}

# Under sudo, starts the script again as the person who called it, so that the build, the settings and the
# downloads are theirs. It stays root if they could not write to the build folder.
leave_sudo() {
    local folder=$root/build
    [[ -e $folder ]] || folder=$root
    if ((EUID == 0)) && [[ ${SUDO_USER:-root} != root ]] && runuser -u "$SUDO_USER" -- test -w "$folder"; then
        exec runuser -u "$SUDO_USER" -- bash "$0" "$@"
    fi
}

# configure FOLDER [CMAKE_OPTION...]
configure() {
    local folder=$1 log
    shift
    log=$(cmake -S "$root" -B "$folder" -G Ninja -DCMAKE_CXX_COMPILER_LAUNCHER=ccache "$@" 2>&1) ||
        { printf '%s\n' "$log" >&2; return 1; }
}

# build FOLDER TARGET
build() {
    # With these two, every checkout shares one compiler cache.
    CCACHE_BASEDIR=$root CCACHE_NOHASHDIR=1 cmake --build "$1" --target "$2" --parallel "$(nproc)" >&2
}
