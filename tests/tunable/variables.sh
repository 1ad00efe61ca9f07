# A variant has its own copy of each variable, so the kernel may share none with the program.
. "$(dirname "$0")/common.sh"

describe '"DELAY": [1]' '"DELAY": 1'
# with STATUS DECLARATIONS DEFINITIONS OFFSET
with() {
    { cat "$here/twice.h" && echo "$2"; } >twice.h
    printf '#include "twice.h"\n%s\n#define OFFSET %s\n' "$3" "$4" | cat - "$here/twice.c" >"${source:-twice.c}"
    expect "$1" on verify --trials 1
}
with 2 'extern float bias;' 'float bias;' bias
shows "twice uses the variable bias, which the program can reach. "
with 2 'void set_bias(float x);' 'static float bias; void set_bias(float x) { bias = x; }' bias
shows "the variable bias, which the program can reach through set_bias"

# None of these is shared: constants, variables that no header or no call of the kernel leads to,
# and the working memory of the kernel's own helper.
with 0 'extern const float *const bias; extern int unused; float helper(void); void caller(void);' '
    static const float one = 1;
    const float *const bias = &one;
    int unused;
    volatile float sink;
    float helper(void) { static volatile float work; return work; }
    void caller(void) { twice(0, 0, 0, 0); }' '*bias + sink + helper()'

source=twice.cc
cp trial.c trial.cc
sed -i 's/\.c"/.cc"/g' twice.kernel
with 2 'namespace knobs { void set(float); }' 'static float bias; void knobs::set(float x) { bias = x; }' bias
shows "which the program can reach through"
with 0 'template <class T> T work() { static volatile T kept; return kept; }' '' 'work<float>()'
