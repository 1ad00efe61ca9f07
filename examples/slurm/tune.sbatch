#!/bin/sh
#SBATCH --job-name=elemtune
#SBATCH --ntasks-per-node=1
#SBATCH --exclusive
#SBATCH --time=15
#
# Usage: sbatch --nodes=N tune.sbatch FOLDER [OPTION of elemtune tune...]
#
# Tunes on all the nodes at once, and leaves a table for each class of them in FOLDER, which they
# must share. ELEMTUNE names the command if it is not on the PATH. With --kernel they must share the
# kernel store too, and each of the two passes takes the whole --budget.
set -eu
folder=${1:?name the folder for the tables}
shift
export ELEMTUNE="${ELEMTUNE:-elemtune}" shards="$folder/.job-$SLURM_JOB_ID"
case ${folder%/} in
*/elemtune/tables) export ELEMTUNE_KERNELS="${ELEMTUNE_KERNELS:-${folder%tables*}kernels}" ;;
esac

# Exit code 1 says that a variant was left out, and the table is good all the same.
status=0
on_every_node() {
    script=$1
    shift
    srun --label --cpu-bind=none --kill-on-bad-exit=0 sh -ec "$script" sh "$@" || status=$?
    [ "$status" -le 1 ] || exit "$status"
    "$ELEMTUNE" merge "$shards"/*/ --output "$shards/.joined"
}

on_every_node 'exec "$ELEMTUNE" tune "$@" --shard $((SLURM_PROCID + 1))/$SLURM_NTASKS \
    --output "$shards/$SLURM_PROCID/"' "$@"

# Where the nodes differ, each class has only some shards so far. Otherwise nothing is left to do,
# but for a kernel's search, which goes on from what all the shards have found.
on_every_node 'cp "$shards"/.joined/* "$shards/$SLURM_PROCID/"
    exec "$ELEMTUNE" tune "$@" --output "$shards/$SLURM_PROCID/"' "$@"

"$ELEMTUNE" merge "$shards/.joined" --output "$folder"
rm -r "$shards"
exit "$status"
