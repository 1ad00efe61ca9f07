# A sweep with a DOMAIN is checked on all of it, and nowhere else.
. "$(dirname "$0")/common.sh"

sed -i 's/float y = FACTOR \* x;/float y = FACTOR * fminf(fmaxf(x, -LIMIT), LIMIT \/ 1.0f);/' kernel.c
build <<'END'
twice(anywhere KNOBS LIMIT=3)
twice(within KNOBS LIMIT=2,3 CHANGES_BITS LIMIT DOMAIN -3,3)
twice(beyond KNOBS LIMIT=3 DOMAIN -3 3.001)
elemtune_add_sweep(borrowed SOURCE kernel.c KERNEL scale SETUP add_twice OP negative DTYPE f32
  KNOBS LIMIT=3 DOMAIN -3,3)
target_sources(borrowed PRIVATE op.c)
END
expect 1 tune anywhere
expect 0 tune within
shows "scalar-within-limit2 misses the bound"
shows "1 of  2 variants passed: scalar-within-limit3"
expect 0 with within verify --op twice --samples 2000 --exhaustive
expect 1 with beyond verify --op twice --samples 2000
expect 2 with borrowed list
