#!/usr/bin/env bash
# Installs the missing build dependencies: Debian packages on the system, conda-forge packages in .deps/.
# Usage: setup.sh [lint | fuzz | slurm | readers | package | package-test | gpu]    also installs that make target's dependencies.
set -euo pipefail
cd "$(dirname "$0")/.."

debian_packages=(g++ cmake ninja-build ccache qt6-base-dev qt6-svg-dev qt6-qpa-plugins libgl-dev
  libqcustomplot-dev libgtest-dev fonts-inter fonts-dejavu-core poppler-utils)
case ${1:-} in
  fuzz) debian_packages+=(clang libclang-rt-dev) ;;
  slurm) debian_packages+=(slurm-wlm munge) ;;
  readers) debian_packages+=(librsvg2-bin texlive-latex-recommended texlive-xetex fonts-noto-cjk gawk locales) ;;
  package) debian_packages+=(qt6-wayland xz-utils) ;;
  package-test) debian_packages+=(debootstrap weston xvfb xdotool) ;;
esac

install_debian_packages() {
  if ! command -v dpkg-query >/dev/null; then
    echo "setup: not a Debian system; assuming it has the equivalents of: ${debian_packages[*]}" >&2
    return
  fi
  local missing=() as_root=() package
  for package in "${debian_packages[@]}"; do
    [[ $(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || as_root=(sudo)
  echo "setup: installing ${missing[*]}" >&2
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# The prefix keeps a copy of the file that it was made from, so a changed pin reinstalls it.
install_environment() {
  local file=$1 prefix=$PWD/$2 tool
  cmp -s "$file" "$prefix/environment.yml" && return
  if ! tool=$(type -P micromamba mamba conda | head -n 1) && [[ -z $tool ]]; then
    echo "setup: micromamba, mamba or conda must be on the PATH; get one at https://conda-forge.org/download/" >&2
    exit 1
  fi
  echo "setup: installing $file into $2" >&2
  rm -rf "$prefix"
  "$tool" env create --quiet --yes --prefix "$prefix" --file "$file"
  cp "$file" "$prefix/environment.yml"
}

if [[ ${1:-} == gpu ]]; then
  # No Debian packages, because a server's user is rarely root. No LibTorch, because its headers would shadow the wheel's.
  mkdir -p .deps
  grep -Ev 'libtorch|libopenblas' packaging/environment.yml > .deps/gpu.yml
  install_environment .deps/gpu.yml .deps/gpu
  exit
fi
install_debian_packages
install_environment packaging/environment.yml .deps/env
if [[ ${1:-} =~ ^(lint|readers)$ ]]; then install_environment "packaging/environment-$1.yml" ".deps/$1"; fi
