#!/usr/bin/env bash
# Usage: python313.sh [PYTEST OPTION]...
# Runs the device's tests on Trixie's Python and numpy, against an installed wheel, with no trainer libraries.
# Set PYTHON313 if python3.13 is not on the path.
# shellcheck source=scripts/checks/common.sh
source "$(dirname "$0")/common.sh"

venv=$CHECKS_DIR/python313
[[ -d $venv ]] || "${PYTHON313:-python3.13}" -m venv "$venv"
wheel=$(build_wheel python313)
"$venv/bin/python" -m pip install --quiet --no-compile "${wheel}[test]" numpy==2.2.4
"$venv/bin/python" -m pip install --quiet --no-deps --force-reinstall "$wheel"
cd "$CHECKOUT"
PATH=$venv/bin:$PATH python -m pytest --ignore tests/trainer "$@"
