# Trials, budgets, interruptions and shards.
. "$(dirname "$0")/common.sh"

# A compiler that notes each setting.
printf '#!/bin/sh\ncase "$*" in *-MM*) ;; *) echo "$*" | grep -o "DDELAY=[0-9]*" >>%s ;; esac\nexec cc "$@"\n' \
    "$work/compiled" >noting
chmod +x noting
describe "\"DELAY\": [$(seq -s , 2 17), 90]" '"DELAY": 90' "\"compiler\": \"$work/noting\""
expect 0 on tune --trials 5
shows "Settings tried: 5. Left out: 0. Not yet tried: 12."
shows "the best so far"
trials=$(ls data/elemtune/tables/*.trials)
printf '{"setting":"DELAY=' >>"$trials"
expect 0 on tune --trials 3
shows "Resuming after 5 settings"
shows "Settings tried: 8."
expect 0 on tune
shows "Settings tried: 17. Left out: 0. Not yet tried: 0."
[ -z "$(grep -v =90 compiled | sort | uniq -d)" ] || fail "a setting was compiled twice"
expect 0 on tune --fresh --trials 1
shows "Settings tried: 1."
expect 0 on explain 8,64
lacks DELAY=90

# Shards share out the settings, and their merger has the best of each shape.
describe '"DELAY": [1, 2, 21, 22, 41, 42, 90]' '"DELAY": 90'
for shard in 1 2 3; do
    expect 0 on tune --shard $shard/3 --output shard$shard/
done
[ "$(cat shard*/*.trials | grep -c setting)" -eq 6 ] || fail "$(cat shard*/*.trials)"
for order in "shard1 shard2 shard3" "shard3 shard2 shard1"; do
    rm -rf joined
    # shellcheck disable=SC2086
    expect 0 on merge $order --output joined
    (export ELEMTUNE_TABLE=joined && serves 8,64 DELAY=1 table && serves 64,8 DELAY=2 table)
done
expect 0 "$elemtune" merge shard1 --output joined
[ "$(grep -c setting joined/*.trials)" -eq 6 ] || fail "$(cat joined/*.trials)"
expect 0 on tune --output joined/
shows "Resuming after 7 settings"

# A search of ten million settings ends by its budget, and keeps its trials however it is stopped.
digits=$(seq -s , 0 9)
describe "\"DELAY\": [$digits], \"A\": [$(seq -s , 1000)], \"B\": [$(seq -s , 1000)]" '"DELAY": 9, "A": 1, "B": 1'
status=0
timeout 60 "$elemtune" tune --kernel twice.kernel --budget 2 --output vast.json >printed 2>&1 || status=$?
[ $status -eq 0 ] || [ $status -eq 3 ] || fail "it exited with $status: $(cat printed)"
for signal in TERM KILL; do
    "$elemtune" tune --kernel twice.kernel --output $signal.json >printed 2>&1 &
    until [ "$(cat $signal.*.trials 2>/dev/null | grep -c setting)" -ge 2 ]; do sleep 0.05; done
    kill -$signal $!
    wait $! && fail "it was not ended by SIG$signal"
    before=$(grep -c '}}$' $signal.*.trials)
    expect 0 on tune --trials 1 --output $signal.json
    shows "Settings tried: $((before + 2))."
done

# The Slurm job, with its nodes taking turns.
describe '"DELAY": [1, 2, 21, 22, 90]' '"DELAY": 90'
mkdir bin
cat >bin/srun <<'END'
#!/bin/sh
while [ "$1" != sh ]; do shift; done
for id in 0 1; do SLURM_PROCID=$id SLURM_NTASKS=2 "$@" || exit; done
END
chmod +x bin/srun
expect 0 env PATH="$work/bin:$PATH" SLURM_JOB_ID=1 ELEMTUNE="$elemtune" \
    sh "$here/../../examples/slurm/tune.sbatch" "$work/site/elemtune/tables" --kernel twice.kernel
shows "Resuming after 5 settings"
export XDG_DATA_HOME=/nonexistent XDG_DATA_DIRS="$work/site"
serves 8,64 DELAY=1 table
serves 64,8 DELAY=2 table
