#!/usr/bin/env bash
#SBATCH --array=1-64
#SBATCH --cpus-per-task=4
#SBATCH --time=02:00:00
# Counts as a Slurm job array:
#
#   job=$(sbatch --parsable slurm.sh 21 64)
#   sbatch --dependency="afterok:$job" --wrap 'queenc merge piece-*.json'
#
# `merge` names any piece that is missing; redo those with `sbatch --array=7,19 slurm.sh 21 64`.
set -euo pipefail
problem=$1 pieces=$2

"${QUEENC:-queenc}" count "$problem" --threads "$SLURM_CPUS_PER_TASK" \
    --shard "$SLURM_ARRAY_TASK_ID/$pieces" -o "piece-$SLURM_ARRAY_TASK_ID.json"
