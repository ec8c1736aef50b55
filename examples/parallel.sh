#!/usr/bin/env bash
# Counts with GNU parallel: parallel.sh PROBLEM PIECES FOLDER [SLOTS]
#
# Run it again after a crash or a kill, and it redoes only the pieces that did not finish. To spread
# the pieces over machines that share FOLDER, add `--sshlogin` to the call of parallel.
set -euo pipefail
problem=$1 pieces=$2 folder=$3 slots=${4:-100%}
queenc=${QUEENC:-queenc}

mkdir -p "$folder"
seq "$pieces" | parallel --quote --jobs "$slots" --joblog "$folder/log" --resume-failed \
    "$queenc" count "$problem" --threads 1 --shard "{}/$pieces" -o "$folder/piece-{}.json" > /dev/null
"$queenc" merge "$folder"/piece-*.json
