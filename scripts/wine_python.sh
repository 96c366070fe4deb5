#!/usr/bin/env bash
# Run a Windows Python under Wine, on this checkout's source.
# Usage, from the checkout's root: scripts/wine_python.sh ENVIRONMENT ARGUMENT...
set -euo pipefail
environment=$(realpath "$1")
shift

export WINEPREFIX="$environment/wine" WINEDEBUG=-all
# Off: the installers of .NET and Gecko, the crash debugger, and WMI, where Python's `platform` crashes Wine 8.
export WINEDLLOVERRIDES="mscoree,mshtml,winedbg.exe,winemenubuilder.exe,wbemprox="
if [ ! -e "$WINEPREFIX/ready" ]; then
  wine winecfg -v win10
  touch "$WINEPREFIX/ready"
fi

WINEDLLOVERRIDES+=";ucrtbase=n" # Microsoft's own C library, which the environment holds.
root="Z:${PWD//\//\\}"
folder="Z:${environment//\//\\}"
export WINEPATH="$folder;$folder\\Library\\bin"
export PYTHONPATH="$root\\python_impl;$root\\fixtures;$root\\reference;$root\\conformance"
# Wine gives Python working standard streams only if they are pipes or a terminal.
true | wine "$environment/python.exe" "$@" 2>&1 | cat
