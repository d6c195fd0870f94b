#!/usr/bin/env bash
# Rebuild the `open` and `default` weights. A rerun goes on where the last one stopped.
# Usage: rebuild_weights.sh ICT_FACEKIT DATA WORK, where DATA holds columbia/ and ut-multiview/.
set -euo pipefail
kit=$1 data=$2 work=$3
scripts=$(dirname "$0")
weights=$scripts/../src/gazeline/estimation/weights

prepare() { [ -d "$work/stores/$1" ] || gazeline prepare folder "$2" -o "$work/stores/$1" "${@:3}"; }

gazeline synth "$kit" -o "$work/renders" --count 140000 --jobs "$(getconf _NPROCESSORS_ONLN)"
prepare renders "$work/renders"
gazeline train "$work/stores/renders" --recipe open -o "$work/open"
gazeline export "$work/open" -o "$weights/open.onnx" --int8

prepare columbia "$data/columbia" --name columbia --licence non-commercial
[ -d "$work/ut-multiview" ] ||
    python "$scripts/label_ut_multiview.py" "$data/ut-multiview" -o "$work/ut-multiview" --model "$weights/open.onnx"
prepare ut-multiview "$work/ut-multiview"
stores=("$work"/stores/{renders,columbia,ut-multiview})
gazeline train "${stores[@]}" --recipe default-start --start-from "$work/open" -o "$work/default-start"
gazeline train "${stores[@]}" --recipe default --start-from "$work/default-start" -o "$work/default"
gazeline export "$work/default" -o "$weights/default.onnx" --int8
