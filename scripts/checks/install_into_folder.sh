#!/usr/bin/env bash
# Runs the real installer into a folder: makes a bundle, installs from it with pip cut off from every index,
# verifies the unit, lets the installed program spell a word, and uninstalls.
# shellcheck source=scripts/checks/common.sh
source "$(dirname "$0")/common.sh"

root=$CHECKS_DIR/pi bundle=$CHECKS_DIR/bundle
rm -rf "$root" "$bundle"
mkdir -p "$root/boot/firmware"
echo "dtparam=audio=on" | tee "$CHECKS_DIR/config.txt" >"$root/boot/firmware/config.txt"

export PYTHON
"$CHECKOUT/scripts/install_pi.sh" --root "$root" --make-bundle "$bundle"
PIP_NO_INDEX=1 bash "$bundle/scripts/install_pi.sh" --root "$root"
sed "s|/opt/ishara|$root&|" "$root/etc/systemd/system/ishara.service" >"$CHECKS_DIR/ishara.service"
systemd-analyze verify "$CHECKS_DIR/ishara.service"
"$root/usr/local/bin/ishara" demo HI --out "$root/demo"
grep -q '"text":"HI"' -r "$root/demo" --include '*.jsonl'
bash "$bundle/scripts/install_pi.sh" --root "$root" --uninstall
cmp "$CHECKS_DIR/config.txt" "$root/boot/firmware/config.txt"
echo "The installer works."
