#!/usr/bin/env bash
# Runs every shipped pack's nets in tflite-runtime 2.14, and compares their outputs with LiteRT's.
# That runtime ends at Python 3.11; set PYTHON311 if python3.11 is not on the path.
# shellcheck source=scripts/checks/common.sh
source "$(dirname "$0")/common.sh"

venv=$CHECKS_DIR/tflite-runtime
[[ -d $venv ]] || "${PYTHON311:-python3.11}" -m venv "$venv"
"$venv/bin/python" -m pip install --quiet tflite-runtime==2.14.0 numpy==1.24.2
check=$CHECKOUT/scripts/checks/run_nets.py
"$PYTHON" "$check" ai_edge_litert "$venv/litert.npz"
"$venv/bin/python" "$check" tflite_runtime "$venv/old.npz" "$venv/litert.npz"
