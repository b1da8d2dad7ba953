#!/usr/bin/env bash
# Usage: device_tests.sh trixie|bookworm [PYTEST OPTION]...
# Runs the device's tests with that release's Python and numpy, against an installed wheel, with no trainer
# libraries. Set PYTHON313 or PYTHON311 if python3.13 or python3.11 is not on the path.
# shellcheck source=scripts/checks/common.sh
source "$(dirname "$0")/common.sh"

release=${1:-}
case $release in
    trixie) python=${PYTHON313:-python3.13} numpy=2.2.4 ;;
    bookworm) python=${PYTHON311:-python3.11} numpy=1.24.2 ;;
    *) echo "Name trixie or bookworm." >&2 && exit 2 ;;
esac
shift

venv=$CHECKS_DIR/$release
[[ -d $venv ]] || "$python" -m venv "$venv"
wheel=$(build_wheel "$release")
"$venv/bin/python" -m pip install --quiet --no-compile "${wheel}[test]" "numpy==$numpy"
"$venv/bin/python" -m pip install --quiet --no-deps --force-reinstall "$wheel"
cd "$CHECKOUT"
PATH=$venv/bin:$PATH python -m pytest --ignore tests/trainer "$@"
